#pragma once

#include "base_fit/starts.h"

namespace ridgelab {

/// How the estimate of a shape is tied to the coefficients. Empty if they are uncorrelated.
struct ShapeCoupling {
  /// The derivative of the best coefficients in the logarithm of the shape.
  Vector drift;
  /// About that logarithm, with the coefficients held fixed.
  double information = 0;
};

/// Gives the decomposer's family its maximum-likelihood shape, and the starts a point near the fit.
/// Under separation the coefficients are those of the pilot. Where they could fit every row, and so
/// leave the shape nothing to measure, they are those of the model with no penalised column.
ShapeCoupling estimate_shape(Decomposer& decomposer, Starts& starts);

}  // namespace ridgelab
