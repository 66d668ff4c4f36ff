#include "robust/scales.h"

#include "base/lists.h"
#include "robust/losses.h"

namespace ridgelab::robust {
namespace {

/// The sum of rho(r / s) over its ceiling, and how fast that falls with log s.
std::pair<double, double> bounded_losses(const Vector& residuals, const Vector& counts,
                                         double scale) {
  constexpr Bisquare loss = kResistantBisquare;
  const double inverse = 1 / scale;
  double sum = 0;
  double fall = 0;
  for (Index i = 0; i < residuals.size(); ++i) {
    const double u = residuals[i] * inverse;
    sum += counts[i] * loss.rho(u);
    fall += counts[i] * loss.weight(u) * u * u;
  }
  return {sum / loss.ceiling(), fall / loss.ceiling()};
}

}  // namespace

double median(Vector values, const Vector& counts) {
  const Index n = values.size();
  if ((counts.array() == counts[0]).all()) {
    double* middle = values.data() + n / 2;
    std::nth_element(values.data(), middle, values.data() + n);
    return n % 2 == 1 ? *middle : (*middle + values.head(n / 2).maxCoeff()) / 2;
  }
  const std::vector<Index> order = ordered_by(n, [&](Index i) { return values[i]; });
  double left = counts.sum() / 2;
  Index at = 0;
  while (at + 1 < n && counts[order[at]] < left) left -= counts[order[at++]];
  const bool between = at + 1 < n && counts[order[at]] == left;
  return (values[order[at]] + values[order[between ? at + 1 : at]]) / 2;
}

double mad_scale(const Vector& residuals, const Vector& counts) {
  return median(residuals.cwiseAbs(), counts) / kNormalMad;
}

bool MScale::is_below(const Vector& residuals, double scale) const {
  return bounded_losses(residuals, counts, scale).first < df / 2;
}

/// Newton's method in log s, kept within a bracket.
double MScale::operator()(const Vector& residuals, double start, double tolerance) const {
  constexpr int most_steps = 200;
  double scale = std::max(start, least);
  double low = 0;
  double high = kInfinity;
  double reach = 1;
  for (int count = 0; count < most_steps; ++count) {
    const auto [sum, fall] = bounded_losses(residuals, counts, scale);
    const double excess = sum - df / 2;
    if (excess == 0 || (excess < 0 && scale == least)) break;
    (excess > 0 ? low : high) = scale;
    const double step = std::clamp(excess / fall, -reach, reach);
    if (std::abs(step) == reach) reach = std::min(2 * reach, 32.0);
    scale = std::max(scale * std::exp(step), least);
    if (std::abs(step) < tolerance) break;
    if (scale <= low || scale >= high) scale = std::sqrt(low) * std::sqrt(high);
  }
  return scale;
}

}  // namespace ridgelab::robust
