#pragma once

#include <string>
#include <vector>

#include "data/dataset.h"
#include "solver/penalty.h"
#include "spectrum/spectrum.h"

namespace ridgelab {

/// Linear equations C b = r on the coefficients over a design.
class Restrictions {
 public:
  /// The equations name the user's coefficients.
  Restrictions(const std::vector<std::string>& equations, const Dataset& dataset);

  explicit operator bool() const { return rows_.rows() > 0; }

  /// The G that takes an estimate b to the nearest one that meets the equations, b + G (r - C b).
  /// Nearness is in the estimator's own metric, which for ridge is the penalised sum of squares.
  /// Only ridge, which has a `penalty`, has one where the data do not vary.
  [[nodiscard]] Matrix gain(const Decomposer& decomposer, const Spectrum& spectrum,
                            const Vector& filter, const std::optional<Penalty>& penalty) const;
  [[nodiscard]] Vector impose(const Matrix& gain, const Vector& coefficients) const {
    return coefficients + gain * (values_ - rows_ * coefficients);
  }
  /// What becomes of each column of changes to the estimate.
  [[nodiscard]] Matrix project(const Matrix& gain, const Matrix& changes) const {
    return changes - product(gain, product(rows_, changes));
  }
  /// The effective degrees of freedom that the equations take from a filter.
  [[nodiscard]] double cost(const Decomposer& decomposer, const Spectrum& spectrum,
                            const Vector& filter, const std::optional<Penalty>& penalty) const;

 private:
  /// The loadings times the root of the filter, and an orthonormal basis B and triangular R with
  /// (C times those)' = B R.
  struct Geometry {
    Matrix weighted, basis, root;
    Vector filter;
  };
  [[nodiscard]] Geometry geometry(const Decomposer& decomposer, const Spectrum& spectrum,
                                  const Vector& filter,
                                  const std::optional<Penalty>& penalty) const;
  /// An orthonormal basis for what the equations involve of the slopes outside the components.
  [[nodiscard]] Matrix unseen_slopes(const Decomposer& decomposer, const Spectrum& spectrum) const;

  Matrix rows_;
  Vector values_;
};

}  // namespace ridgelab
