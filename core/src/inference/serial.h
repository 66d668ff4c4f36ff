#pragma once

#include "spectrum/spectrum.h"

namespace ridgelab {

/// What the residuals of the unbiased fit to time-ordered rows show.
struct SerialCorrelation {
  double durbin_watson = kNaN;
  /// Against positive correlation.
  double p_value = kNaN;
  /// The correlation of the response with its own last value.
  double persistence = kNaN;
  /// The response and its fitted values are both persistent, and neither the response nor the
  /// residuals can be told from a random walk.
  bool spurious = false;

  [[nodiscard]] bool correlated() const { return p_value < 0.05; }
};

SerialCorrelation serial_correlation(const Decomposer& decomposer, const Spectrum& unbiased);

}  // namespace ridgelab
