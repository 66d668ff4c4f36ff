#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "cli/read/totals/group.h"

namespace ridgelab::cli {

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
