#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "cli/read/totals/label.h"

namespace ridgelab::cli {

/// How well a row's numbers agree with a statistic of other rows.
struct Agreement {
  /// How many rows the statistic is of.
  std::ptrdiff_t rows = 0;
  /// The row's numbers; those that equal the statistic but for rounding; and those that do not, and
  /// lie outside their column's range, as no rate or weighted mean could.
  int filled = 0, equal = 0, outside = 0;
  /// Equal sums of four terms or more. Coded designs and contrasts, which sum to nearly nothing and
  /// so to one of their own values, do not count.
  int long_sums = 0;
  /// Those of 15 terms or more that are over three times as large as any of them.
  int towering_sums = 0;
  /// The decimal digits that agree, over all columns. Chance gives d of them one time in 10^d.
  double digits = 0;
};

/// The statistics of some rows, for each column of numbers.
class Group {
 public:
  explicit Group(std::size_t width) : columns_(width) {}

  [[nodiscard]] std::ptrdiff_t rows() const { return rows_; }
  void add(std::span<const double> row);
  void add(const Group& other);

  /// A median is not kept, so any value in its column's range agrees with it, to no digit.
  [[nodiscard]] Agreement compare(std::span<const double> row, Summary summary) const;

 private:
  struct Moments {
    double count = 0, nonzero = 0, sum = 0, squares = 0;
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();

    [[nodiscard]] double statistic(Summary summary, double value) const;
  };

  static void compare_sum(double value, const Moments& column, Agreement& agreement);

  std::ptrdiff_t rows_ = 0;
  std::vector<Moments> columns_;
};

}  // namespace ridgelab::cli
