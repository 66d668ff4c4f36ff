#include "random/random.h"

#include <gtest/gtest.h>

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

#include "study/draws.h"

namespace ridgelab::test {
namespace {

using simd::Purpose;
using simd::Stream;
using Words = std::array<std::uint32_t, 4>;

std::vector<simd::Target> targets() {
  std::vector<simd::Target> all;
  for (int i = 0; i <= static_cast<int>(simd::target()); ++i)
    all.push_back(static_cast<simd::Target>(i));
  return all;
}

// From the known-answer file of Random123.
TEST(Random, PhiloxGivesThePublishedAnswers) {
  for (const simd::Target target : targets()) {
    const auto philox = simd::philox.on(target);
    EXPECT_EQ(philox({}, 0), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
    EXPECT_EQ(philox({~0U, ~0U, ~0U, ~0U}, ~0ULL),
              (Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
    EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822),
              (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  }
}

TEST(Random, EveryTargetDrawsTheSameNumbers) {
  const Stream stream{7, 5'000'000'000, Purpose::predictors};
  Lanes scalar(16, 6, 6);
  simd::draw_bartlett.on(simd::Target::portable)(stream, 6, scalar);
  for (const simd::Target target : targets()) {
    Lanes wide(16, 6, 6);
    simd::draw_bartlett.on(target)(stream, 6, wide);
    EXPECT_LT((array(wide) - array(scalar)).abs().maxCoeff(), 1e-13);
  }
}

/// Kolmogorov's distance from a distribution, times the root of the count: below 1.95 in 999 of
/// 1,000 samples. `step` is the gap between values of a count.
template <class Cdf>
double kolmogorov(const Lanes& draws, Cdf up_to, double step = 0) {
  Buffer sorted = draws.cells();
  std::sort(sorted.begin(), sorted.end());
  const auto n = static_cast<double>(sorted.size());
  double worst = 0;
  for (auto at = sorted.begin(); at != sorted.end();) {
    const auto next = std::upper_bound(at, sorted.end(), *at);
    worst = std::max({worst, std::abs((at - sorted.begin()) / n - up_to(*at - step)),
                      std::abs((next - sorted.begin()) / n - up_to(*at))});
    at = next;
  }
  return worst * std::sqrt(n);
}

/// An odd number of rows, since they are drawn in pairs.
Lanes responses(const simd::ResponseLaw& law) {
  Lanes draws(64, 1001);
  simd::draw_response(Stream{12, 0, Purpose::errors}, law, draws, Lanes(64, 0), nullptr, draws);
  return draws;
}

double normal_cdf(double x) { return std::erfc(-x / std::sqrt(2)) / 2; }

TEST(Random, DrawsFollowTheirDistributions) {
  Lanes draws(64, 3000);
  const Stream stream{11, 0, Purpose::errors};
  simd::draw_normals(stream, 1, draws);
  EXPECT_LT(kolmogorov(draws, normal_cdf), 1.95);
  simd::draw_chi_squared(stream, 1, draws);
  EXPECT_LT(kolmogorov(draws, [](double x) { return std::erf(std::sqrt(x / 2)); }), 1.95);
  simd::draw_chi_squared(stream, 4, draws);
  EXPECT_LT(kolmogorov(draws, [](double x) { return 1 - std::exp(-x / 2) * (1 + x / 2); }), 1.95);
  simd::draw_errors(stream, simd::ErrorLaw{simd::ErrorLaw::Kind::t, 2}, draws);
  EXPECT_LT(kolmogorov(draws, [](double x) { return 0.5 + x / (2 * std::sqrt(2 + x * x)); }), 1.95);
  for (const double mean : {0.3, 7.0, 49.0, 51.0, 3000.0}) {
    draws = responses({Family::poisson, std::log(mean)});
    const auto up_to = [&](double count) {
      double sum = 0;
      for (int k = 0; k <= count; ++k)
        sum += std::exp(k * std::log(mean) - mean - std::lgamma(k + 1));
      return sum;
    };
    EXPECT_LT(kolmogorov(draws, up_to, 1), 1.95) << mean;
  }
}

TEST(Random, GammaResponsesFollowTheirDistribution) {
  const auto distance = [&](double dispersion, auto up_to) {
    const Lanes draws = responses({from_name<Family>("gamma"), std::log(3), dispersion});
    return kolmogorov(draws, [&](double y) { return up_to(y / (3 * dispersion)); });
  };
  EXPECT_LT(distance(2, [](double x) { return std::erf(std::sqrt(x)); }), 1.95);
  EXPECT_LT(distance(1, [](double x) { return 1 - std::exp(-x); }), 1.95);
  EXPECT_LT(distance(0.5, [](double x) { return 1 - std::exp(-x) * (1 + x); }), 1.95);
}

TEST(Random, ContinuousResponsesFollowTheirDistributions) {
  const auto drawn = [](const char* family, double eta, double phi) {
    return responses({from_name<Family>(family), eta, phi});
  };
  for (const double phi : {0.02, 0.3}) {
    const auto normal = [&](double y) { return normal_cdf((y - 2) / std::sqrt(phi)); };
    EXPECT_LT(kolmogorov(drawn("gaussian(link=log)", std::log(2), phi), normal), 1.95);
    const auto wald = [&](double y) {
      const double root = 1 / std::sqrt(phi * y);
      return normal_cdf(root * (y / 2 - 1)) + std::exp(1 / phi) * normal_cdf(-root * (y / 2 + 1));
    };
    EXPECT_LT(kolmogorov(drawn("inverse_gaussian(link=inverse_square)", 0.25, phi), wald), 1.95);
    const auto beta = [&](double y) { return boost::math::ibeta(0.2 / phi, 0.8 / phi, y); };
    EXPECT_LT(kolmogorov(drawn("beta", std::log(0.25), phi), beta), 1.95);
  }
}

TEST(Random, TweedieResponsesAreSumsOfGammaClaims) {
  for (const double power : {1.2, 1.7}) {
    Family family = from_name<Family>("tweedie");
    family.shape = power;
    const double rate = std::pow(2, 2 - power) / (3 * (2 - power));
    const double each = (2 - power) / (power - 1);
    const auto up_to = [&](double y) {
      double chance = std::exp(-rate);
      double sum = chance;
      for (int claims = 1; claims < 10 && y > 0; ++claims) {
        chance *= rate / claims;
        sum += chance * boost::math::gamma_p(claims * each, y * rate * each / 2);
      }
      return y < 0 ? 0 : sum;
    };
    Lanes draws = responses({family, std::log(2), 3});
    draws.cells().resize(20000);
    EXPECT_LT(kolmogorov(draws, up_to, 1e-200), 1.95) << power;
  }
}

TEST(Random, CountsFollowTheirDistributions) {
  for (const double theta : {0.4, 6.0}) {
    for (const double mean : {1.5, 80.0}) {
      const auto up_to = [&](double y) {
        return y < 0 ? 0 : boost::math::ibeta(theta, y + 1, theta / (theta + mean));
      };
      const Lanes draws = responses({from_name<Family>("negbin"), std::log(mean), 1 / theta});
      EXPECT_LT(kolmogorov(draws, up_to, 1), 1.95) << theta << ", " << mean;
    }
  }
  for (const double trials : {1, 2, 64, 65, 100, 5000}) {
    for (const double chance : {0.02, 0.6}) {
      Lanes draws = responses(
          {from_name<Family>("binomial(link=cloglog)"), std::log(-std::log1p(-chance)), 1, trials});
      array(draws) = (array(draws) * trials).round();
      const auto up_to = [&](double y) {
        return y < 0 ? 0 : y < trials ? boost::math::ibetac(y + 1, trials - y, chance) : 1;
      };
      EXPECT_LT(kolmogorov(draws, up_to, 1), 1.95) << trials << ", " << chance;
    }
  }
}

TEST(Random, ASubsetHasItsSizeAndFavoursNoRow) {
  Lanes chosen(8000, 15);
  simd::draw_subset(Stream{13, 0, Purpose::subset}, 3, chosen);
  EXPECT_TRUE((array(chosen).rowwise().sum() == 3).all());
  EXPECT_LT((array(chosen).colwise().mean() - 0.2).abs().maxCoeff(), 4 * std::sqrt(0.16 / 8000));
}

}  // namespace
}  // namespace ridgelab::test
