#pragma once

#include <span>
#include <vector>

#include "data/calendar.h"

namespace ridgelab {

/// The rows of a frame, sorted by a time and cut into the runs that share one.
class Periods {
 public:
  Periods(const Column& time, Index rows, Notation notation);

  [[nodiscard]] Notation notation() const { return notation_; }
  /// Each row's, as `times_of` gives it.
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  /// Every row by time. Those that have none come last.
  [[nodiscard]] const std::vector<Index>& order() const { return order_; }
  /// The rows that have a time.
  [[nodiscard]] std::span<const Index> dated() const { return {order_.data(), starts_.back()}; }
  [[nodiscard]] Index count() const { return std::ssize(starts_) - 1; }
  [[nodiscard]] std::span<const Index> rows_of(Index period) const {
    return dated().subspan(starts_[period], starts_[period + 1] - starts_[period]);
  }
  /// How many rows have the time of an earlier one.
  [[nodiscard]] Index repeats() const { return std::ssize(dated()) - count(); }

  /// Whether no value of the column occurs twice in one period.
  [[nodiscard]] bool are_told_apart_by(const Column& column) const;

 private:
  Notation notation_;
  std::vector<double> times_;
  std::vector<Index> order_;
  std::vector<std::size_t> starts_;
};

/// The gap between times that lie on a grid: the least of their gaps, if at least `share` of the
/// gaps are that and the others are multiples of it. Otherwise zero.
double regular_step(const std::vector<double>& gaps, double share);

/// A series may repeat the odd time, as an hourly one does when the clocks go back.
inline bool few_enough_for_a_series(Index repeats, Index rows) {
  return repeats <= (rows >= 8 ? 1 : 0) + rows / 1000;
}

}  // namespace ridgelab
