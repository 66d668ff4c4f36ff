#pragma once

#include "spectrum/spectrum.h"

namespace ridgelab {

struct Refined {
  /// Of the columns as they are, with no shift.
  Vector coefficients;
  double rss;
};

/// Least squares to the last digit that the data determine: the corrected semi-normal equations
/// (Bjorck 1987), with residuals and their products taken from the raw columns in double-double.
Refined refine_least_squares(const Decomposer& decomposer);

}  // namespace ridgelab
