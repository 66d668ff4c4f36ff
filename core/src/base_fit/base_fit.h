#pragma once

#include <string>

#include "base_fit/dispersion.h"
#include "base_fit/starts.h"

namespace ridgelab {

/// The unshrunk fit whose spectrum the filters act on. Each kind is a file and a function below.
class BaseFit {
 public:
  virtual ~BaseFit() = default;

  /// The loss as a quadratic around the fit, which gives the spectrum. Null if there is no fit.
  [[nodiscard]] virtual std::shared_ptr<Quadratic> quadratic() const = 0;
  /// Given the residual degrees of freedom, and the divisor and the meaning of the rules' `s2`.
  [[nodiscard]] virtual Dispersion dispersion(double df, double divisor, Variance s2) const = 0;
  /// Why there is no fit, as a clause. Empty if there is one, or if there are too few rows to try.
  [[nodiscard]] virtual std::string failure() const { return ""; }
  /// Whether that is because the likelihood rises for ever in some direction.
  [[nodiscard]] virtual bool separated() const { return false; }
};

std::unique_ptr<BaseFit> fit_least_squares(const Decomposer& decomposer);
std::unique_ptr<BaseFit> fit_maximum_likelihood(const Decomposer& decomposer, Starts& starts);

}  // namespace ridgelab
