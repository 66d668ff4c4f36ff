#pragma once

#include <string>

#include "base_fit/dispersion.h"
#include "base_fit/shape.h"

namespace ridgelab {

namespace robust {
struct MEstimate;
}

/// The unshrunk fit whose spectrum the filters act on. Each kind is a file and a function below.
class BaseFit {
 public:
  virtual ~BaseFit() = default;

  /// As a sentence has it, such as "least squares".
  [[nodiscard]] virtual std::string name() const = 0;
  /// The loss as a quadratic around the fit, which gives the spectrum. Null if there is no fit.
  [[nodiscard]] virtual std::shared_ptr<Quadratic> quadratic() const = 0;
  /// Given the residual degrees of freedom, and the divisor and the meaning of the rules' `s2`.
  [[nodiscard]] virtual Dispersion dispersion(double df, double divisor, Variance s2) const = 0;
  /// The C for which C V C' is the covariance of the scores' products with the response, where V
  /// would be that if the quadratic told the whole story. Empty if it does. `sandwich` says that V
  /// comes from the residuals.
  [[nodiscard]] virtual Matrix covariance_correction(bool /*sandwich*/) const { return {}; }
  /// What multiplies the log det X'WX that it takes from the deviance.
  [[nodiscard]] virtual double jeffreys_strength() const { return 0; }
  /// Why there is no fit, as a clause. Empty if there is one, or if there are too few rows to try.
  [[nodiscard]] virtual std::string failure() const { return ""; }
  /// Whether that is because the likelihood rises for ever in some direction.
  [[nodiscard]] virtual bool separated() const { return false; }
};

std::unique_ptr<BaseFit> fit_least_squares(const Decomposer& decomposer);
/// `family` is as it was asked for, before any shape was estimated.
std::unique_ptr<BaseFit> fit_maximum_likelihood(const Decomposer& decomposer, Family family,
                                                Starts& starts, ShapeCoupling coupling);
std::unique_ptr<BaseFit> fit_firth(const Decomposer& decomposer, Family family, Starts& starts);
/// `decomposer` has the rows under that fit's weights.
std::unique_ptr<BaseFit> fit_reweighted(const Decomposer& decomposer, const robust::MEstimate& fit);

}  // namespace ridgelab
