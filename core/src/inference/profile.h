#pragma once

#include "base_fit/sample.h"
#include "solver/jeffreys.h"

namespace ridgelab {

/// The likelihood of a GLM's reference fit, with Firth's penalty if that has it, maximised over all
/// but one combination of the coefficients (Venzon and Moolgavkar 1988; Heinze and Schemper 2002).
class ProfileLikelihood {
 public:
  explicit ProfileLikelihood(Sample& sample);

  /// Its columns span the coefficients over the design. A combination is a weight for each.
  [[nodiscard]] const Matrix& basis() const { return objective_.basis(); }
  /// The root of the rise in the deviance when the combination is moved this far from its estimate.
  /// It is in the units in which a quadratic deviance would give the change itself.
  [[nodiscard]] double distance(const Vector& combination, double change) const;
  /// The change that gives this signed distance. NaN if none was found.
  [[nodiscard]] double change_at(const Vector& combination, double distance) const;

 private:
  using Point = JeffreysObjective::Point;

  /// The best point with the combination moved further from `from` by this much.
  [[nodiscard]] Point moved(const Point& from, const Vector& combination, double change) const;
  /// The standard error at a dispersion of 1.
  [[nodiscard]] double error(const Vector& combination) const;

  JeffreysObjective objective_;
  Point best_;
};

}  // namespace ridgelab
