#pragma once

#include <vector>

#include "io/tables/printout.h"

namespace ridgelab::io {

/// A value on its own.
SheetCell cell_of(const Series& series, std::size_t row, int digits);

/// A column, rounded to suit what it holds, and to one count of decimals where that reads well.
std::vector<SheetCell> cells_of(const Table& table, const Series& series, int digits);

bool is_numeric(const Series& series);
bool ends_interval(const Series& series);

}  // namespace ridgelab::io
