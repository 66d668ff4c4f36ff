#pragma once

#include <algorithm>
#include <set>

#include "data.h"
#include "ridgelab/partitions.h"

// Tables with text in them, and their rows in other orders and in parts.
namespace ridgelab::test {

/// As a reader gives it: the levels are those that occur, sorted, and empty text is missing.
inline Column text_column(const std::string& name, const std::vector<std::string>& cells) {
  std::set<std::string> distinct(cells.begin(), cells.end());
  distinct.erase("");
  const std::vector<std::string> levels(distinct.begin(), distinct.end());
  std::vector<double> codes;
  for (const std::string& cell : cells) {
    const auto place = std::ranges::lower_bound(levels, cell) - levels.begin();
    codes.push_back(cell.empty() ? kNaN : static_cast<double>(place));
  }
  return Column::of(name, std::move(codes), levels);
}

/// Adds a column of numbers or of text, whichever `cell(row)` gives.
template <class Cell>
void add_cells(Frame& frame, const std::string& name, Cell cell) {
  constexpr bool is_text = std::is_convertible_v<decltype(cell(0)), std::string>;
  std::vector<std::conditional_t<is_text, std::string, double>> cells;
  for (Index row = 0; row < frame.rows; ++row) cells.emplace_back(cell(row));
  if constexpr (is_text)
    frame.columns.push_back(text_column(name, cells));
  else
    frame.columns.push_back(Column::of(name, cells));
}

/// These rows as a table of their own, whose text has only the levels that occur in it.
inline Frame rows_of(const Frame& frame, const std::vector<Index>& rows) {
  Frame some{.rows = std::ssize(rows)};
  for (const Column& column : frame.columns) {
    if (column.kind == Column::Kind::text) {
      add_cells(some, column.name, [&](Index i) {
        const double code = column[rows[i]];
        return std::isnan(code) ? "" : column.levels[static_cast<std::size_t>(code)];
      });
    } else {
      add_cells(some, column.name, [&](Index i) { return column[rows[i]]; });
      some.columns.back().kind = column.kind;
      some.columns.back().levels = column.levels;
    }
  }
  return some;
}

template <class Test>
Frame rows_where(const Frame& frame, Test test) {
  std::vector<Index> rows;
  for (Index row = 0; row < frame.rows; ++row) {
    if (test(row)) rows.push_back(row);
  }
  return rows_of(frame, rows);
}

/// It refers to the frame.
inline Parts chunks_of(const Frame& frame, Index size) {
  return {ceil_div(frame.rows, size), [&frame, size](Index index) {
            return rows_where(frame, [&](Index row) { return row / size == index; });
          }};
}

inline std::vector<std::string> messages_of(const Result& result) {
  std::vector<std::string> messages;
  for (const Note& note : result.notes) messages.push_back(note.message);
  return messages;
}

}  // namespace ridgelab::test
