#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cli/read/table/plan.h"

namespace ridgelab::cli {

/// Room for this many values. They are not zeroed, since that would cost a pass over the memory.
std::shared_ptr<double> uninitialized_values(std::ptrdiff_t count);

/// Consecutive rows of a table, as values.
struct ParsedRows {
  std::ptrdiff_t rows = 0;
  /// Row after row.
  std::shared_ptr<double> values;
  /// For each text column, the spellings that its values index.
  std::vector<std::vector<std::string>> spellings;
  /// In a traced block, each row's number and the labels that may mark totals, in order.
  std::vector<std::ptrdiff_t> numbers;
  std::vector<RowLabel> labels;
};

/// Turns one column's cells into values under a reading, and tallies them so that the reading can
/// be checked afterwards. The tally does not depend on the reading.
class ColumnScan {
 public:
  ColumnScan(const Reading& reading, const ReadOptions& options, std::ptrdiff_t chunk);

  double add(const RawCell& cell, std::ptrdiff_t row);

  /// Counts a number from `parse_plain_number`, unless it has to go through `add`, as the first
  /// of each form does to become the example.
  bool add_plain(Form form) {
    const auto bit = static_cast<unsigned>(form);
    if ((familiar_ >> bit & 1U) == 0) return false;
    ++plain_;
    return true;
  }

  [[nodiscard]] char decimal_mark() const { return mark_; }

  /// Has `add` list the cells that may label a total.
  void trace(std::vector<RowLabel>& labels) { labels_ = &labels; }

  /// Ends the scan.
  Tally finish(std::vector<std::string>& spellings);

 private:
  struct SpellingCount {
    Form form;
    double code;
    std::ptrdiff_t count;
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  [[nodiscard]] bool is_level(const RawCell& cell) const;
  [[nodiscard]] Summary summary_of(std::string_view word) const;
  void record(const Meaning& meaning, const RawCell& cell, std::ptrdiff_t row);

  unsigned familiar_ = 0;
  char mark_;
  std::ptrdiff_t plain_ = 0;
  const Reading* reading_;
  const ReadOptions* options_;
  std::ptrdiff_t chunk_;
  std::vector<RowLabel>* labels_ = nullptr;
  Tally tally_;
  std::unordered_map<std::string, SpellingCount, Hash, std::equal_to<>> entries_;
};

/// What a scan does besides turning cells into values.
struct ScanOptions {
  std::ptrdiff_t chunk = 0;
  /// Keep what the search for totals needs.
  bool traced = false;
  /// The numbers of the rows that are totals, in order.
  std::span<const std::ptrdiff_t> totals;
};

/// A block while it is being filled.
class BlockScan {
 public:
  BlockScan(const Plan& plan, const ReadOptions& options, std::ptrdiff_t most_rows,
            const ScanOptions& scan);
  BlockScan(const BlockScan&) = delete;
  BlockScan& operator=(const BlockScan&) = delete;

  /// Where the next row's values go.
  [[nodiscard]] double* next_row() const {
    return block.values.get() + block.rows * std::ssize(columns);
  }
  void keep_row(std::ptrdiff_t number) {
    ++block.rows;
    if (scan_.traced) block.numbers.push_back(number);
  }
  [[nodiscard]] bool is_total(std::ptrdiff_t number) const {
    return std::binary_search(scan_.totals.begin(), scan_.totals.end(), number);
  }
  /// For a row that is empty or a total. It keeps its place only if the columns are known.
  void pass_row(std::ptrdiff_t number);
  /// Adds or passes a row whose cells are at hand.
  void add_row(std::span<const RawCell> cells, std::ptrdiff_t number);
  /// Completes `block`.
  std::vector<Tally> finish();

  ParsedRows block;
  std::vector<ColumnScan> columns;

 private:
  ScanOptions scan_;
  bool keeps_places_;
};

/// The block's values as a frame, without a copy.
Frame view(ParsedRows block, const Plan& plan);

/// Stacks blocks into a frame whose columns are contiguous, freeing each when it has been copied.
Frame stack(std::vector<ParsedRows> blocks, const Plan& plan, const Run& run);

/// Reads a table whose cells are at hand. `fill` adds every row to the scan, and is called again
/// if not all columns are plain numbers, or if some rows are totals.
Data tabulate(const std::vector<std::string>& names, std::ptrdiff_t rows,
              const ReadOptions& options, const std::function<void(BlockScan&)>& fill);

}  // namespace ridgelab::cli
