#include "ridgelab/frame.h"

#include <cmath>

#include "base/lists.h"
#include "ridgelab/names.h"
#include "ridgelab/text.h"

namespace ridgelab {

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

}  // namespace ridgelab
