#pragma once

#include <string_view>

#include "cli/read/cells/cell.h"
#include "cli/read/labelled/dataset.h"

namespace ridgelab::cli {

/// How a package counts time: in fractions of a day since an origin, or in periods since 1960.
/// With neither, the numbers are not dates.
struct Clock {
  double origin = 0;
  double per_day = 0;
  int per_year = 0;

  [[nodiscard]] RawCell cell(double count) const;
};

/// By the variable's display format, in lower case.
Clock clock_of(std::string_view format, Package package);

}  // namespace ridgelab::cli
