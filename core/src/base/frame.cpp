#include "ridgelab/frame.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/lists.h"
#include "ridgelab/names.h"
#include "ridgelab/text.h"

namespace ridgelab {

double SparseRows::at(Index row, Index column) const {
  const std::int32_t* end = columns + starts[row + 1];
  const std::int32_t* found = std::lower_bound(columns + starts[row], end, column);
  return found != end && *found == column ? values[found - columns] : 0;
}

void SparseRows::check(Index stored) const {
  if (starts[0] < 0 || starts[rows] > stored || !std::is_sorted(starts, starts + rows + 1))
    refuse("the row pointers of the sparse matrix do not fit its {} entries", stored);
  // A column may be no greater than the one before it only at the start of a row. Counting such
  // places takes no branch for each entry.
  Index falls = 0;
  for (Index entry = starts[0] + 1; entry < starts[rows]; ++entry)
    falls += static_cast<Index>(columns[entry] <= columns[entry - 1]);
  for (Index row = 0; row < rows; ++row) {
    const Index first = starts[row];
    if (first == starts[row + 1]) continue;
    if (columns[first] < 0 || columns[starts[row + 1] - 1] >= cols)
      refuse("row {} of the sparse matrix has an entry outside its {} columns", row + 1, cols);
    falls -= static_cast<Index>(first > starts[0] && columns[first] <= columns[first - 1]);
  }
  if (falls > 0) refuse("the sparse matrix has a row whose column indices do not ascend");
}

Column Column::of(std::string name, std::shared_ptr<const SparseRows> matrix, Index place) {
  const SparseRows* sparse = matrix.get();
  return {.name = std::move(name), .owner = std::move(matrix), .sparse = sparse, .place = place};
}

Column Column::as_doubles(Index rows) const {
  if (floats == nullptr && sparse == nullptr) return *this;
  std::vector<double> numbers(rows);
  for (Index row = 0; row < rows; ++row) numbers[row] = (*this)[row];
  return of(name, std::move(numbers));
}

Column Column::of(std::string name, std::vector<double> values) {
  return of(std::move(name), std::move(values), {}, Kind::number);
}

Column Column::of(std::string name, std::vector<double> codes, std::vector<std::string> levels,
                  Kind kind) {
  const auto owned = std::make_shared<const std::vector<double>>(std::move(codes));
  return {.name = std::move(name),
          .kind = kind,
          .values = owned->data(),
          .levels = std::move(levels),
          .owner = owned};
}

std::vector<double> Column::recoded(const std::vector<double>& by_level, Index rows) const {
  std::vector<double> numbers(rows);
  for (Index row = 0; row < rows; ++row) {
    const double level = (*this)[row];
    numbers[row] = std::isnan(level) ? level : by_level.at(static_cast<std::size_t>(level));
  }
  return numbers;
}

Column Column::unlabelled(Index rows) const {
  return codes.empty() ? *this : of(name, recoded(codes, rows));
}

const Column* Frame::find(std::string_view name) const {
  for (const Column& column : columns) {
    if (column.name == name) return &column;
  }
  const std::string wanted = folded(name);
  const Column* match = nullptr;
  for (const Column& column : columns) {
    if (folded(column.name) != wanted) continue;
    if (match != nullptr)
      refuse("'{}' could be column '{}' or '{}'", name, match->name, column.name);
    match = &column;
  }
  return match;
}

const Column& Frame::at(std::string_view name) const {
  if (const Column* column = find(name)) return *column;
  throw InputError(unknown_name("column", name, mapped(columns, &Column::name)));
}

Frame Frame::slice(Index first, Index count) const {
  Frame part = *this;
  part.rows = count;
  const SparseRows* whole = nullptr;
  std::shared_ptr<const SparseRows> some;
  for (Column& column : part.columns) {
    if (column.values != nullptr) column.values += first * column.stride;
    if (column.floats != nullptr) column.floats += first * column.stride;
    if (column.sparse == nullptr) continue;
    if (std::exchange(whole, column.sparse) != column.sparse) {
      some = std::make_shared<const SparseRows>(SparseRows{
          count, whole->cols, whole->starts + first, whole->columns, whole->values, column.owner});
    }
    column.sparse = some.get();
    column.owner = some;
  }
  return part;
}

}  // namespace ridgelab
