#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cli/read/table/plan.h"

namespace ridgelab::cli {

/// Zeroing them would cost a pass over the memory.
std::shared_ptr<double> uninitialized_values(std::ptrdiff_t count);

/// Consecutive rows of a table, as values.
struct Block {
  std::ptrdiff_t rows = 0;
  /// Row after row.
  std::shared_ptr<double> values;
  /// For each text column, the spellings that its values index.
  std::vector<std::vector<std::string>> spellings;
};

/// Turns one column's cells into values under a reading, and tallies them so that the reading can
/// be checked afterwards. The tally does not depend on the reading.
class ColumnScan {
 public:
  ColumnScan(const Reading& reading, const ReadOptions& options, std::ptrdiff_t chunk);

  double add(const Cell& cell, std::ptrdiff_t row);

  /// Counts a number from `parse_plain_number`, unless it has to go through `add`, as the first
  /// of each form does to become the example.
  bool add_plain(Form form) {
    const auto bit = static_cast<unsigned>(form);
    if ((familiar_ >> bit & 1U) == 0) return false;
    ++plain_;
    return true;
  }

  [[nodiscard]] char decimal_mark() const { return mark_; }

  /// Ends the scan.
  Tally finish(std::vector<std::string>& spellings);

 private:
  struct Entry {
    Form form;
    double code;
    std::ptrdiff_t count;
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  [[nodiscard]] bool is_level(const Cell& cell) const;
  void record(const Meaning& meaning, const Cell& cell, std::ptrdiff_t row);

  unsigned familiar_ = 0;
  char mark_;
  std::ptrdiff_t plain_ = 0;
  const Reading* reading_;
  const ReadOptions* options_;
  std::ptrdiff_t chunk_;
  Tally tally_;
  std::unordered_map<std::string, Entry, Hash, std::equal_to<>> entries_;
};

/// A block while it is being filled.
struct BlockScan {
  BlockScan(const Plan& plan, const ReadOptions& options, std::ptrdiff_t most_rows,
            std::ptrdiff_t chunk = 0);

  /// Where the next row's values go. Raising `block.rows` keeps them.
  [[nodiscard]] double* next_row() const {
    return block.values.get() + block.rows * std::ssize(columns);
  }
  /// Completes `block`.
  std::vector<Tally> finish();

  Block block;
  std::vector<ColumnScan> columns;
};

}  // namespace ridgelab::cli
