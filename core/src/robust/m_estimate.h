#pragma once

#include <string>

#include "spectrum/spectrum.h"

namespace ridgelab::robust {

/// A robust fit of a linear model, as the weights under which least squares gives it.
struct MEstimate {
  /// As a sentence has it.
  std::string name;
  /// For each position: psi(u) / u and psi'(u), u being its residual over the scale.
  Vector weights, slopes;
  /// 0 if most of the rows lie exactly on the fit.
  double scale = kNaN;
  /// The phi for which phi (X'WX)^-1 is the covariance, if all errors have the same distribution.
  double dispersion = kNaN;
};

// Each of these throws `NoEstimate` where there is no fit.

/// Huber's M-estimate, with the residuals' MAD about 0 as its scale.
MEstimate fit_huber(const Decomposer& decomposer);

/// Yohai's (1987) MM-estimate: from an S-estimate, and at its scale, the nearest minimum of the
/// bisquare loss that is 95% efficient.
MEstimate fit_mm(const Decomposer& decomposer, std::uint64_t seed);

/// The inverse of S' diag(psi' / w) S, where S holds the scores of the `reweighted` rows. It turns
/// the sandwich of weighted least squares into that of the M-estimate.
Matrix bread_correction(const MEstimate& fit, const Decomposer& reweighted);

}  // namespace ridgelab::robust
