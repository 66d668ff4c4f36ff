#pragma once

#include "ridgelab/family.h"
#include "simd/kernel.h"
#include "simd/panels.h"

namespace ridgelab::simd {

/// Some rows of a model. Arrays are padded; `weights` and `offset` may be null.
struct Observations {
  Family family;
  Index count;
  const double* y;
  const double* weights;
  const double* offset;
  /// The weights count repeated rows.
  bool frequencies = false;
  /// Weigh the rows by the observed information, and not by its expectation.
  bool observed = false;

  [[nodiscard]] Observations part(Index first, Index size) const {
    const auto from = [first](const double* all) { return all == nullptr ? all : all + first; };
    return {family, size, from(y), from(weights), from(offset), frequencies, observed};
  }
};

/// What a pass over the rows shows of the fit at one point, and of the step that led there.
struct FitStatistics {
  double deviance = 0;
  double pearson = 0;
  /// The sum of V'(mu) (y - mu) / V(mu): the part of `pearson` that is due to skewness.
  double pearson_skew = 0;
  double squares = 0;  ///< Sum of (y - mu)^2.
  /// The step's largest change to a linear predictor; for a huge one, relative to its size.
  double movement = 0;
  /// The farthest that it moved a row toward its response, and away from it. The second is
  /// negative if it moved every row toward its response.
  double gain = 0;
  double loss = -kInfinity;
  /// Positive if every row's linear predictor has the sign that would separate its response.
  double margin = kInfinity;
  /// Positive if some row's weight exceeds its observed information, so that Newton's method
  /// converges only linearly.
  double damped = 0;
  /// The score and the information of the intercept.
  double score = 0;
  double information = 0;
  /// Where the shape can be estimated: the score and the observed information of its logarithm, and
  /// with the expected weights, the part of the saturated fit's -2 log likelihood that it changes.
  double shape_score = 0;
  double shape_information = 0;
  double saturated = 0;
  /// The largest of one row's terms in `pearson`.
  double largest_pearson = 0;
  /// The weight of the rows whose response is at an end of its range.
  double at_ends = 0;

  void add(const FitStatistics& other) {
    deviance += other.deviance;
    pearson += other.pearson;
    squares += other.squares;
    pearson_skew += other.pearson_skew;
    movement = std::max(movement, other.movement);
    gain = std::max(gain, other.gain);
    loss = std::max(loss, other.loss);
    margin = std::min(margin, other.margin);
    damped += other.damped;
    score += other.score;
    information += other.information;
    shape_score += other.shape_score;
    shape_information += other.shape_information;
    saturated += other.saturated;
    at_ends += other.at_ends;
    largest_pearson = std::max(largest_pearson, other.largest_pearson);
  }
};

/// The weighted least-squares problem of a Newton step. `eta` excludes the offset.
extern const Kernel<FitStatistics(const Observations& rows, const double* eta, const double* step,
                                  double* root_weights, double* working_residuals)>
    linearize;

/// A block times the coefficients, plus for each row a `rest` if that is set.
struct Predictor {
  const double* coefficients;
  const double* rest;
};

/// The same for a block of [1 X y], which becomes the weighted [1 X r], r being the working
/// residual.
extern const Kernel<FitStatistics(const Observations& rows, const Predictor& at,
                                  const Predictor& step, Panels& block)>
    weigh_rows;

/// Adds to `totals` the deviance of each column of linear predictors, offset excluded. With no `y`,
/// they are a linear model's residuals.
extern const Kernel<void(const Observations& rows, const Panels& eta, double* totals)>
    add_deviances;

/// Turns linear predictors, offset excluded, into the derivatives of the rows' expected weights.
extern const Kernel<void(const Observations& rows, double* eta)> weight_slopes;

/// Turns linear predictors into the deviances of their rows.
extern const Kernel<void(Family family, const double* y, double* eta, Index count)> unit_deviances;

/// The linear predictor that gives some mean, and there d mu / d eta and the expected information.
struct AtMean {
  double eta, slope, information;
};
extern const Kernel<AtMean(Family family, double mean)> at_mean;

/// The family's safe step; see solver/step_policy.h.
double safe_step(Family family);
/// Whether some linear predictors give a mean outside the range of the distribution.
bool is_confined(Family family);

/// Turns linear predictors into means.
extern const Kernel<void(Family family, double* eta, Index count)> invert_link;

}  // namespace ridgelab::simd
