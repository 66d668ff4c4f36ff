#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base_fit/dispersion.h"
#include "solver/newton.h"

namespace ridgelab {

/// Where ML has no fit, the pilot is ridge with this k times the total variance of Z: a prior under
/// which the linear predictor has a standard deviation of about 3.
inline constexpr double kPilotPenalty = 0.1;

/// Some rows, decomposed, with the fits that all methods on them share. Those are made when first
/// asked for.
class Sample {
 public:
  Sample(Design design, const Preparation& how, const Analysis& analysis);
  Sample(std::unique_ptr<Decomposer> decomposer, const Analysis& analysis);

  /// Takes over a sample's decomposition, to carry on under other options.
  Sample(Sample&& other, const Analysis& analysis)
      : Sample(std::move(other.decomposer_), analysis) {
    decomposer_->use(analysis.run);
  }

  [[nodiscard]] const Analysis& analysis() const { return analysis_; }
  [[nodiscard]] const Decomposer& decomposer() const { return *decomposer_; }
  [[nodiscard]] const Design& design() const { return decomposer_->design(); }
  [[nodiscard]] const Layout& layout() const { return decomposer_->layout(); }
  [[nodiscard]] const Scaling& scaling() const { return decomposer_->scaling(); }
  [[nodiscard]] Index rank() const { return decomposer_->linear_spectrum()->rank(); }
  [[nodiscard]] bool wide() const { return scaling().size() + layout().free > design().count(); }
  [[nodiscard]] double residual_df() const {
    return design().n() - static_cast<double>(rank() + decomposer_->free_rank());
  }

  /// The spectrum of the least-squares or ML fit; null for a GLM that has none.
  const std::shared_ptr<const Spectrum>& unbiased();
  /// Why the unbiased fit or its residual variance does not exist, as a clause; empty if they do.
  std::string obstacle();
  bool separated();
  const Dispersion& dispersion();

  /// Of a GLM: the null model.
  const std::shared_ptr<Quadratic>& null();
  /// Of a GLM: a point to start from, which always exists.
  const std::shared_ptr<Quadratic>& pilot();
  /// Suggests coefficients near which the fits lie.
  void start_from(const Vector& coefficients);

 private:
  std::shared_ptr<Quadratic> first_guess();
  const Optimum& maximum_likelihood();
  [[nodiscard]] std::string separating_columns() const;

  const Analysis& analysis_;
  std::unique_ptr<Decomposer> decomposer_;
  std::shared_ptr<Quadratic> null_, start_, pilot_;
  std::shared_ptr<const Spectrum> unbiased_;
  std::optional<Optimum> ml_;
  std::optional<Dispersion> dispersion_;
};

/// How to prepare these rows for a method that runs on this scale.
Preparation preparation_for(Scale scale, const Design& design, const Run& run);

}  // namespace ridgelab
