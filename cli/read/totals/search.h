#pragma once

#include <cstddef>
#include <deque>
#include <limits>
#include <map>
#include <span>
#include <string>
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

    void add(const Moments& more);
    [[nodiscard]] double statistic(Summary summary, double value) const;
  };

  static void compare_sum(double value, const Moments& column, Agreement& agreement);

  std::ptrdiff_t rows_ = 0;
  std::vector<Moments> columns_;
};

// How many digits have to agree: for a labelled row at the table's edge, for one inside it, and for
// rows with no label.
constexpr double digits_at_edge = 1.5;
constexpr double digits_inside = 4;
constexpr double digits_unlabelled = 6;

/// A row that may summarise others.
struct Candidate {
  /// Its number in the file, and its place in the search.
  std::ptrdiff_t number = 0, place = 0;
  Summary summary = Summary::none;
  std::string label;
  Agreement agreement;
  bool agrees = false;
};

struct Verdict {
  /// Rows whose values show them to be summaries.
  std::vector<Candidate> proved;
  /// Rows that look like summaries, but which the values neither prove nor rule out.
  std::vector<Candidate> doubtful;
};

/// Takes a table's rows in order, and finds those that summarise rows before them: subtotals at any
/// depth, totals, means and the like. Given the rows from last to first, it finds those that head
/// their groups.
class TotalSearch {
 public:
  /// A row with no label is tried only from the place `first_tried` on.
  TotalSearch(std::size_t width, std::ptrdiff_t first_tried);

  void add(std::span<const double> row, std::ptrdiff_t number, const RowLabel* label);

  [[nodiscard]] std::ptrdiff_t rows() const { return place_; }
  /// Whether any row without a label has been taken for a sum.
  [[nodiscard]] bool has_unlabelled() const { return unlabelled_ > 0; }
  /// Whether those rows are beyond chance. If not, they have spoilt the other sums, and the search
  /// has to be made again without them.
  [[nodiscard]] bool unlabelled_hold() const;
  /// Those of them that agree too well to be passed over, even so.
  [[nodiscard]] std::vector<Candidate> striking_unlabelled() const;

  Verdict finish();

 private:
  struct Record {
    std::ptrdiff_t agreeing = 0, others = 0, towering = 0;
  };

  bool try_group(Candidate& candidate, std::span<const double> row, const Group& group) const;
  bool try_groups(Candidate& candidate, std::span<const double> row);
  void close_group();
  [[nodiscard]] bool at_edge(const Candidate& candidate) const;
  [[nodiscard]] bool is_category(const Candidate& candidate) const;
  [[nodiscard]] bool proves_itself(const Candidate& candidate) const;
  [[nodiscard]] bool is_doubtful(const Candidate& candidate, const Verdict& verdict) const;

  std::size_t width_;
  std::ptrdiff_t first_tried_;
  std::ptrdiff_t place_ = 0;
  /// The place of the last row that was plainly data.
  std::ptrdiff_t last_data_ = -1;
  std::ptrdiff_t unlabelled_ = 0;
  /// Whether rows that follow an unlabelled sum lack one of their own.
  bool pattern_broken_ = false;
  /// All rows of data; those since the last subtotal; and those of each subtotal before it.
  Group all_, open_;
  std::deque<Group> closed_;
  /// A first row called "Total" waits for the others.
  std::vector<double> first_row_;
  std::vector<Candidate> candidates_;
  std::map<std::string, Record> labels_;
};

}  // namespace ridgelab::cli
