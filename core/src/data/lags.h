#pragma once

#include <optional>
#include <vector>

#include "data/periods.h"
#include "formula/columns.h"
#include "ridgelab/model.h"

namespace ridgelab {

/// Which row `lag` and `diff` go back to. It does no work until a formula asks, and it refers to
/// what it was made from.
class Lags : public formula::EarlierRows {
 public:
  /// Without a time, rows are in the frame's order. Without a step, the times show it.
  Lags(Index rows, const Column* time, const Periods* periods, const Column* group,
       std::optional<TimeStep> step = std::nullopt)
      : rows_(rows), time_(time), periods_(periods), group_(group), step_(step) {}

  [[nodiscard]] std::vector<Index> by(Index steps) override;

  [[nodiscard]] TimeStep step() const { return step_.value_or(TimeStep()); }
  /// On the use of the frame's own order, and on gaps in time.
  void add_notes(std::vector<Note>& notes) const;

 private:
  void line_up();
  [[nodiscard]] TimeStep find_step() const;
  /// The time from each row to the next of its unit.
  [[nodiscard]] std::vector<double> gaps(bool in_months) const;
  [[nodiscard]] double time_of(Index row, bool in_months) const;

  Index rows_;
  const Column* time_;
  const Periods* periods_;
  const Column* group_;
  std::optional<TimeStep> step_;
  /// The rows of each unit, in time order.
  std::vector<std::vector<Index>> series_;
};

/// That `lag` and `diff` had no time to follow.
Note file_order_note();

}  // namespace ridgelab
