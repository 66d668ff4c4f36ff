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

}  // namespace ridgelab::robust
