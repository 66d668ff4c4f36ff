#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ridgelab/frame.h"
#include "ridgelab/result.h"

namespace ridgelab::cli::papers {

/// One row of a result's table, which must outlive it.
class Row {
 public:
  Row(const Table& table, std::size_t index) : table_(&table), index_(index) {}

  [[nodiscard]] double number(const std::string& column) const {
    return table_->numbers(column)[index_];
  }
  [[nodiscard]] const std::string& text(const std::string& column) const {
    return table_->texts(column)[index_];
  }
  [[nodiscard]] bool flag(const std::string& column) const { return number(column) == 1; }
  /// In a study: the best of its cell, or tied with the best.
  [[nodiscard]] bool leads() const { return flag("best") || flag("tied"); }

  /// These cells, to go into another table.
  [[nodiscard]] std::vector<Field> fields(const std::vector<std::string>& columns) const;

 private:
  const Table* table_;
  std::size_t index_;
};

/// The rows that hold all of these values, in order.
std::vector<Row> rows_with(const Table& table, const std::vector<Field>& values = {});

/// A data file as a table, so that printed figures are looked up as ours are.
Table table_of(const Frame& frame);

}  // namespace ridgelab::cli::papers
