#pragma once

#include "simd/kernel.h"
#include "simd/panels.h"

// The multinomial model's work on each observation. A block is given transposed, with a row for
// each class but the first and a column for each observation, so that a vector holds observations.
namespace ridgelab::simd {

/// Some observations. Each array is padded, the weights with zeros.
struct ClassRows {
  Index count;
  const double* classes;
  const double* weights;
  /// From one class's probabilities to the next's.
  Index stride;
};

/// Takes the log odds eta of each class against the first, and leaves the residuals w (y - p) in
/// their place, where p_c = exp(eta_c) / sum exp(eta). Writes p, and returns the deviance.
extern const Kernel<double(const ClassRows& rows, Panels& odds, double* probabilities)> softmax;

/// Multiplies each column by w (diag(p) - p p'), the covariance of its class indicators.
extern const Kernel<void(const ClassRows& rows, const double* probabilities, Panels& changes)>
    times_class_covariance;

}  // namespace ridgelab::simd
