#pragma once

#include <vector>

#include "io/tables/printout.h"

namespace ridgelab::io {

/// The table `results` of a study as journals print it: a sheet for each measure, the ranked one
/// first, with designs down and methods across. A study of one design has one sheet, with methods
/// down.
std::vector<Sheet> study_sheets(const Result& result, int digits);

}  // namespace ridgelab::io
