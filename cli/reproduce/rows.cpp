#include <algorithm>

#include "cli/reproduce/reproduction.h"

namespace ridgelab::cli::papers {

std::vector<Field> Row::fields(const std::vector<std::string>& columns) const {
  std::vector<Field> found;
  for (const std::string& name : columns) {
    if (table_->numbers(name).empty()) {
      found.emplace_back(name, text(name));
    } else {
      found.emplace_back(name, number(name)).kind = table_->find(name)->kind;
    }
  }
  return found;
}

std::vector<Row> rows_with(const Table& table, const std::vector<Field>& values) {
  std::vector<Row> found;
  for (std::size_t index = 0; index < table.rows(); ++index) {
    const Row row(table, index);
    const auto holds = [&](const Field& value) {
      return value.kind == Series::Kind::text ? row.text(value.name) == value.text
                                              : row.number(value.name) == value.number;
    };
    if (std::all_of(values.begin(), values.end(), holds)) found.push_back(row);
  }
  return found;
}

}  // namespace ridgelab::cli::papers
