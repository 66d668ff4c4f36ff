#pragma once

#include <string>
#include <vector>

#include "ridgelab/frame.h"
#include "ridgelab/result.h"

namespace ridgelab {

/// Copies of these columns of the data. Labels and dates become text.
std::vector<Series> kept_columns(const Frame& data, const std::vector<std::string>& names);

/// Adds the copies from the rows that follow.
void append_rows(std::vector<Series>& columns, std::vector<Series> more);

}  // namespace ridgelab
