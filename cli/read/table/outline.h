#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "cli/read/table/layout.h"

namespace ridgelab::cli {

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
