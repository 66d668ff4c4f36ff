#include "ridgelab/misfit.h"

#include <algorithm>

#include "family/likelihood.h"
#include "ridgelab/text.h"

#define HWY_TARGET_INCLUDE "family/misfit.simd.cpp"
#include "simd/each_target.h"
// This must follow it, to be compiled for each target.
#include "family/families-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

/// Turns linear predictors into Pearson residuals.
void pearson_residuals(Family family, const double* y, double* eta, Index count) {
  with_family(family, [&](const auto& glm) HWY_ATTR {
    for (Index i = 0; i < count; i += kLanes) {
      const Response row = glm.respond(load(eta + i), load(y + i));
      store(row.mean.residual / hn::Sqrt(row.variance), eta + i);
    }
  });
}

RIDGELAB_END_TARGET_NAMESPACE

#if HWY_ONCE
namespace ridgelab::simd {
extern const Kernel<void(Family family, const double* y, double* eta, Index count)>
    pearson_residuals;
}  // namespace ridgelab::simd
#endif

RIDGELAB_KERNEL(pearson_residuals);

#if HWY_ONCE
namespace ridgelab {
namespace {

/// What a kernel makes of each row. The kernels' own exponentials would lose a NaN.
std::vector<double> of_each_row(const auto& kernel, Family family, std::span<const double> y,
                                std::span<const double> eta) {
  if (y.size() != eta.size())
    refuse("there are {} responses, but {} predictions", y.size(), eta.size());
  const Index n = std::ssize(y);
  const auto padded_copy = [&](std::span<const double> values) {
    Buffer copy(padded(n));
    std::fill(std::ranges::copy(values, copy.begin()).out, copy.end(), 0.5);
    return copy;
  };
  Buffer rows = padded_copy(eta);
  kernel(family, padded_copy(y).data(), rows.data(), n);
  std::vector<double> found(n);
  for (Index i = 0; i < n; ++i) found[i] = std::isnan(y[i]) || std::isnan(eta[i]) ? kNaN : rows[i];
  return found;
}

}  // namespace

Misfit misfit(Family family, std::span<const double> y, std::span<const double> eta) {
  return {of_each_row(simd::pearson_residuals, family, y, eta),
          of_each_row(simd::unit_deviances, family, y, eta)};
}

double deviance_explained(Family family, std::span<const double> y, std::span<const double> eta,
                          std::span<const double> weights) {
  if (!weights.empty() && weights.size() != y.size())
    refuse("there are {} responses, but {} weights", y.size(), weights.size());
  for (const double value : y) {
    if (!family.accepts(value, 1, true))
      refuse("in the {} family, the response must be {}, not {}", family->title, family->range,
             value);
  }
  const auto mean_of = [&](std::span<const double> values) {
    double sum = 0;
    double total = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double weight = weights.empty() ? 1 : weights[i];
      if (weight != 0) sum += weight * values[i];
      total += weight;
    }
    return sum / total;
  };
  const auto deviance_at = [&](std::span<const double> predictors) {
    return mean_of(of_each_row(simd::unit_deviances, family, y, predictors));
  };
  const std::vector<double> constant(y.size(), simd::at_mean(family, mean_of(y)).eta);
  return 1 - deviance_at(eta) / deviance_at(constant);
}

}  // namespace ridgelab
#endif
