#pragma once

#include "data/design.h"

namespace ridgelab {

/// The size of the errors, as the least-squares or ML fit shows it. NaN where that does not exist.
struct Dispersion {
  /// The error variance, or a GLM's dispersion.
  double phi = kNaN;
  /// For rules, with the user's divisor.
  double s2 = kNaN;
  double response_s2 = kNaN;
  /// Of the t distribution that tests use; infinite if `phi` is not estimated.
  double degrees_of_freedom = kInfinity;
  /// A test found more variance than the family allows.
  bool overdispersed = false;
  /// The size of the errors was fitted to the data, so whether it is the same in all rows is open.
  bool fitted = true;
  /// Tuning estimates the dispersion along with k, but never below `least`.
  bool quasi = false;
  double least = 1;
  /// Why the family's variance function cannot be trusted, as a clause; empty if it can.
  std::string_view doubt;
};

/// What divides the residual sum of squares in the `s2` of rules.
double s2_divisor(Divisor divisor, double n, double rank, double free, bool intercept);

/// From a base fit that leaves `df` residual degrees of freedom, or if it leaves none, from the
/// null model. The family is as it was asked for, before any shape was estimated.
Dispersion glm_dispersion(Family family, const simd::FitStatistics& fit, const Totals& totals,
                          double df, double divisor, Variance s2);

}  // namespace ridgelab
