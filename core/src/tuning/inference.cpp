#include "tuning/inference.h"

#include <cmath>

namespace ridgelab {

Inference::Inference(Sample& sample, Fitter& fitter, const Restrictions& restrictions,
                     bool time_ordered)
    : sample_(sample), restrictions_(restrictions) {
  if (sample.wide() || !sample.unbiased()) return;
  unbiased_ = fitter.fit_unbiased();
  if (time_ordered) serial_ = serial_correlation(sample.decomposer(), *sample.unbiased());
}

double Inference::degrees_of_freedom() const {
  return serial_.correlated() ? static_cast<double>(serial_.robust_root.cols())
                              : sample_.dispersion().degrees_of_freedom;
}

Matrix Inference::sampling_factor(const Estimate& estimate) {
  const Layout& layout = sample_.layout();
  const double phi = sample_.dispersion().phi;
  if (std::isnan(phi)) return Matrix::Zero(layout.size(), 0);
  Matrix factor = sample_.decomposer().loadings(*estimate.spectrum, estimate.filter);
  if (restrictions_) factor = restrictions_.project(estimate.gain, factor);
  if (!serial_.correlated()) {
    factor *= std::sqrt(phi);
    return factor;
  }

  Matrix root = serial_.robust_root;
  if (estimate.spectrum != sample_.unbiased())
    root = long_run_root(sample_.decomposer(), *estimate.spectrum);
  return product(factor, root);
}

std::optional<Uncertain> Inference::intervals(const Estimate& estimate, Intervals kind) {
  if (serial_.spurious || (kind != Intervals::sampling && !unbiased_)) return std::nullopt;
  const Estimate& around = kind == Intervals::unbiased ? *unbiased_ : estimate;
  Uncertain found{around.coefficients, sampling_factor(around)};
  if (found.factor.cols() == 0) return std::nullopt;
  if (kind == Intervals::plug_in) {
    found.factor.conservativeResize(Eigen::NoChange, found.factor.cols() + 1);
    found.factor.rightCols(1) = estimate.coefficients - unbiased_->coefficients;
  }
  return found;
}

}  // namespace ridgelab
