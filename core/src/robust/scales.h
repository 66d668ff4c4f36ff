#pragma once

#include "linalg/matrix.h"

// Robust measures of the size of residuals. `counts` says how many observations each stands for.
namespace ridgelab::robust {

double median(Vector values);
/// With each value repeated as often as its count says.
double median(Vector values, const Vector& counts);

/// The median absolute residual, over that of a standard normal variable. A `guess` that is near it
/// saves time.
double mad_scale(const Vector& residuals, const Vector& counts, double guess = 0);

/// The k-th least of the values, from 1, with each repeated as often as its count says.
double order_statistic(const Vector& values, const Vector& counts, double k);

/// The scale of an S-estimate (Rousseeuw and Yohai 1984): the s for which the sum of
/// rho(r / s) / rho(infinity) is half of the residual degrees of freedom.
struct MScale {
  const Vector& counts;
  double df;
  /// No scale is less than this.
  double least;

  /// Whether the scale of these residuals is below `scale`.
  [[nodiscard]] bool is_below(const Vector& residuals, double scale) const;
  /// The search begins at `start`, and ends with a step that changes it by less than this share.
  [[nodiscard]] double operator()(const Vector& residuals, double start,
                                  double tolerance = 1e-7) const;
};

}  // namespace ridgelab::robust
