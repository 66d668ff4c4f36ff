#pragma once

#include <algorithm>
#include <cmath>

// The losses of M-estimation, as functions of u, a residual over the scale. With psi = rho', each
// gives rho(u), the weight psi(u) / u and the slope psi'(u), the last two being 1 at u = 0.
namespace ridgelab::robust {

/// Huber's (1964) loss: quadratic up to c, and linear beyond.
struct Huber {
  double c;

  [[nodiscard]] double rho(double u) const {
    const double inner = std::min(std::abs(u), c);
    return inner * (std::abs(u) - inner / 2);
  }
  [[nodiscard]] double weight(double u) const { return c / std::max(std::abs(u), c); }
  [[nodiscard]] double slope(double u) const { return std::abs(u) <= c ? 1 : 0; }
};

/// Tukey's bisquare, which is flat beyond c.
struct Bisquare {
  double c;

  [[nodiscard]] double ceiling() const { return c * c / 6; }
  [[nodiscard]] double rho(double u) const {
    const double t = share(u);
    return ceiling() * t * (3 + t * (t - 3));
  }
  [[nodiscard]] double weight(double u) const { return (1 - share(u)) * (1 - share(u)); }
  [[nodiscard]] double slope(double u) const { return (1 - share(u)) * (1 - 5 * share(u)); }

 private:
  [[nodiscard]] double share(double u) const { return std::min(u * u * (1 / (c * c)), 1.0); }
};

/// Each of these two is 95% efficient under normal errors.
inline constexpr Huber kHuber{1.345};
inline constexpr Bisquare kEfficientBisquare{4.685061};
/// Its mean under standard normal errors is half of its ceiling, which gives a scale with a
/// breakdown point of a half.
inline constexpr Bisquare kResistantBisquare{1.54764};

/// The median of |u| under standard normal errors, rounded as MASS's rlm has it.
inline constexpr double kNormalMad = 0.6745;

/// Sums over the rows of a fit with the scale s: of 1, w, psi', psi'^2 and (s psi)^2.
struct RowSums {
  double count, weights, slopes, squared_slopes, squares;
};

/// Huber's (1981, 7.6) dispersion for p coefficients, as MASS's summary.rlm has it with method
/// "XtWX": kappa^2 s^2 sum(psi^2) / (n - p) mean(w) / mean(psi')^2, where
/// kappa = 1 + p var(psi') / (n mean(psi')^2).
inline double dispersion_of(const RowSums& sums, double p) {
  const double n = sums.count;
  const double slope = sums.slopes / n;
  const double variance = (sums.squared_slopes - slope * sums.slopes) / (n - 1);
  const double gain = (1 + p * variance / (n * slope * slope)) / slope;
  return gain * gain * sums.squares / (n - p) * sums.weights / n;
}

}  // namespace ridgelab::robust
