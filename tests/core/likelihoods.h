#pragma once

#include <boost/math/special_functions/gamma.hpp>
#include <numbers>

#include "data.h"

// Every family's likelihood from the textbook, in long doubles and with no care for speed.
namespace ridgelab::test {

using Real = long double;

inline std::vector<Family> every_glm() {
  std::vector<Family> all;
  for (const Distribution& distribution : distributions()) {
    for (const Link link : distribution.links) {
      auto family = from_name<Family>(distribution.name);
      family.link = link;
      if (!family.linear()) all.push_back(family);
    }
  }
  return all;
}

inline Real mean_at(Link link, Real eta) {
  switch (link) {
    case Link::identity:
      return eta;
    case Link::logit:
      return 1 / (1 + std::exp(-eta));
    case Link::log:
      return std::exp(eta);
    case Link::probit:
      return std::erfc(-eta / std::numbers::sqrt2_v<Real>) / 2;
    case Link::cloglog:
      return -std::expm1(-std::exp(eta));
    case Link::inverse:
      return 1 / eta;
    default:
      return 1 / std::sqrt(eta);
  }
}

/// At a dispersion of 1. It is whole for the families whose shape is estimated, and otherwise
/// right up to a term in y.
inline Real log_likelihood(Family family, Real y, Real mu) {
  const std::string_view name = family->name;
  const Real s = family.shape;
  if (name == "gaussian") return -(y - mu) * (y - mu) / 2;
  if (name == "binomial") return y == 1 ? std::log(mu) : std::log1p(-mu);
  if (name == "poisson") return y * std::log(mu) - mu;
  if (name == "gamma") return -y / mu - std::log(mu);
  if (name == "inverse_gaussian") return 1 / mu - y / (2 * mu * mu);
  if (name == "tweedie") return y * std::pow(mu, 1 - s) / (1 - s) - std::pow(mu, 2 - s) / (2 - s);
  const auto log_gamma = [](Real x) { return boost::math::lgamma(x); };
  if (name == "negbin") {
    return log_gamma(y + s) - log_gamma(s) - log_gamma(y + 1) + s * std::log(s / (s + mu)) +
           y * std::log(mu / (s + mu));
  }
  return log_gamma(s) - log_gamma(mu * s) - log_gamma(s - mu * s) + (mu * s - 1) * std::log(y) +
         (s - mu * s - 1) * std::log1p(-y);
}

/// Summed over the rows of [1 X], at these coefficients.
inline Real log_likelihood(Family family, const Matrix& full, const Vector& y, const Vector& b) {
  const auto eta = (full.cast<Real>() * b.cast<Real>()).eval();
  Real sum = 0;
  for (Index i = 0; i < y.size(); ++i)
    sum += log_likelihood(family, y[i], mean_at(family.link, eta[i]));
  return sum;
}

/// By central differences.
template <class Function>
Vector gradient(const Function& f, const Vector& at) {
  constexpr double h = 0x1p-21;
  return Vector::NullaryExpr(at.size(), [&](Index j) {
    const Vector step = h * Vector::Unit(at.size(), j);
    return static_cast<double>((f(at + step) - f(at - step)) / (2 * h));
  });
}

/// A response in the family's range, whose mean varies little enough to suit every link.
inline Vector mild_response(const Matrix& x, Family family, unsigned seed) {
  std::mt19937_64 engine(seed);
  const std::string_view name = family->name;
  const auto gamma = [&](double shape) { return std::gamma_distribution<>(shape)(engine); };
  const auto count = [&](double mean) -> double {
    return std::poisson_distribution<>(mean)(engine);
  };
  return x.col(0).unaryExpr([&](double first) -> double {
    const double share = 0.4 + 0.1 * std::tanh(first);
    if (name == "binomial") return std::bernoulli_distribution(share)(engine) ? 1 : 0;
    if (name == "poisson") return count(10 * share);
    if (name == "negbin") return count(10 * share * gamma(2));
    if (name == "tweedie") return count(3 * share) * gamma(3);
    if (name != "beta") return share * gamma(5);
    const double a = gamma(6 * share);
    return a / (a + gamma(6 - 6 * share));
  });
}

}  // namespace ridgelab::test
