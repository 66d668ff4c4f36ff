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

}  // namespace ridgelab::cli
