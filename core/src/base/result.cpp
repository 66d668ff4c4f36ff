#include "ridgelab/result.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace ridgelab {
namespace {

void pad(Series& series, std::size_t rows) {
  if (series.kind == Series::Kind::text) {
    series.texts.resize(rows);
  } else {
    series.numbers.resize(rows, std::numeric_limits<double>::quiet_NaN());
  }
}

template <class Named>
const Named* named(const std::vector<Named>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Named::name);
  return found == items.end() ? nullptr : &*found;
}

template <class Named>
const Named& required(const Named* item, std::string_view name) {
  if (item == nullptr) throw std::out_of_range("the result has no '" + std::string(name) + "'");
  return *item;
}

}  // namespace

void Table::add(const std::vector<Field>& row) {
  const std::size_t count = rows() + 1;
  for (Series& series : columns) pad(series, count);
  extend(row);
}

void Table::extend(std::span<const Field> fields) {
  const std::size_t count = std::max<std::size_t>(rows(), 1);
  if (columns.empty()) columns.reserve(fields.size() + 24);
  std::size_t next = 0;
  for (const Field& field : fields) {
    const auto matches = [&](const Series& column) { return column.name == field.name; };
    // Fields mostly come in the order of the columns.
    auto series = next < columns.size() && matches(columns[next])
                      ? columns.begin() + static_cast<std::ptrdiff_t>(next)
                      : std::find_if(columns.begin(), columns.end(), matches);
    if (series == columns.end()) {
      series = columns.emplace(series);
      series->name = field.name;
      series->kind = field.kind;
      series->role = field.role;
      if (*field.label != '\0') series->label = field.label;
    }
    next = series - columns.begin() + 1;
    pad(*series, count);
    if (series->kind == Series::Kind::text) {
      series->texts.back() = field.text;
    } else {
      series->numbers.back() = field.number;
    }
  }
}

const Series* Table::find(std::string_view column) const { return named(columns, column); }

const Series* Table::find(Series::Role role) const {
  const auto found = std::ranges::find(columns, role, &Series::role);
  return found == columns.end() ? nullptr : &*found;
}

const std::vector<double>& Table::numbers(std::string_view column) const {
  return required(find(column), column).numbers;
}

const std::vector<std::string>& Table::texts(std::string_view column) const {
  return required(find(column), column).texts;
}

const Table* Result::find(std::string_view name) const { return named(tables, name); }

const Table& Result::table(std::string_view name) const { return required(find(name), name); }

bool Result::has_note(std::string_view code) const {
  return std::ranges::count(notes, code, &Note::code) > 0;
}

}  // namespace ridgelab
