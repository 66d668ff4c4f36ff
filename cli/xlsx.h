#pragma once

#include <string>

#include "io/tables/render.h"

namespace ridgelab::cli {

/// The bytes of an .xlsx file: a worksheet for each table, then one for the verdict, facts and
/// notes. Cells show rounded numbers and hold them whole.
std::string workbook_of(const Result& result, const io::RenderOptions& options);

}  // namespace ridgelab::cli
