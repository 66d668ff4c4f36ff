#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "cli/read/cells/cell.h"
#include "cli/read/read.h"

namespace ridgelab::cli {

/// How many rows at each end of a file are looked at to find the table in it.
constexpr std::size_t rows_sampled = 200;

/// A row that is not blank.
struct Row {
  /// As a spreadsheet would number it.
  std::ptrdiff_t number = 0;
  /// Where it starts in a text file.
  std::size_t offset = 0;
  std::vector<RawCell> cells;
};

/// Where the table starts, among the titles that people put above it.
struct Header {
  /// Empty for a column that has no name.
  std::vector<std::string> names;
  /// The index of the first row of data.
  std::size_t first = 0;

  /// The columns up to the last that has a name. A row may stop there.
  [[nodiscard]] std::size_t named() const {
    std::size_t count = names.size();
    while (count > 1 && names[count - 1].empty()) --count;
    return count;
  }
};

/// The delimiter is zero unless the rows are from a text file.
Header find_header(std::span<const Row> head, char delimiter, const ReadOptions& options,
                   std::vector<Note>& notes);

/// How many of the table's last rows are data, above any source notes.
std::size_t find_footer(std::span<const Row> tail, const Header& header, const ReadOptions& options,
                        std::vector<Note>& notes);

/// One row, as far as it matters in telling names and notes from data.
struct RowShape {
  std::size_t filled = 0;
  /// The index of the first cell that is filled, and one past that of the last.
  std::size_t begin = 0, end = 0;
  /// Numbers and dates.
  std::size_t values = 0;
  /// Words in columns that mostly hold values, and values in them.
  std::size_t misfits = 0, fits = 0;
};

/// The shape of some rows, and what is typical of those that hold values.
struct Outline {
  Outline(std::span<const Row> sample, const ReadOptions& options);

  std::vector<RowShape> rows;
  std::vector<bool> holds_values;
  std::size_t typical_size = 0;
  std::size_t typical_filled = 0;
};

/// Tells the user of rows that were taken not to be data.
void note_skipped(std::span<const Row> rows, std::string_view where, std::vector<Note>& notes);

}  // namespace ridgelab::cli
