#pragma once

#include <span>
#include <vector>

#include "ridgelab/family.h"

namespace ridgelab {

/// How far each response lies from its prediction, at a weight and a dispersion of 1.
struct Misfit {
  /// (y - mu) / sqrt(V(mu)).
  std::vector<double> pearson;
  /// The unit deviance, which is infinite for a mean outside the family's range.
  std::vector<double> deviance;
};

/// `eta` holds a linear predictor for each response. Any shape of the family must have its value.
Misfit misfit(Family family, std::span<const double> y, std::span<const double> eta);

/// 1 - deviance / the deviance of predicting the mean of y, which is R^2 in a linear model.
/// `weights` may be empty. A response outside the family's range is refused.
double deviance_explained(Family family, std::span<const double> y, std::span<const double> eta,
                          std::span<const double> weights);

}  // namespace ridgelab
