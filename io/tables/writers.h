#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/tables/printout.h"

namespace ridgelab::io {

/// The names of a table's columns under one group.
struct ColumnGroup {
  std::string name;
  std::vector<std::string> columns;
};

std::vector<ColumnGroup> column_groups(const Table& table);

std::string write_json(const Result& result, const std::vector<const Table*>& tables);
std::string write_csv(const Result& result, const Table& table, int threads);

std::string write_text(const Printout& printout, std::size_t width);
std::string write_markdown(const Printout& printout);
std::string write_latex(const Printout& printout);

}  // namespace ridgelab::io
