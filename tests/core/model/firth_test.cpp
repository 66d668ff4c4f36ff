#include <Eigen/Cholesky>
#include <boost/math/tools/minima.hpp>

#include "likelihoods.h"

namespace ridgelab::test {
namespace {

/// A binary response's log likelihood plus `strength` times log det X'WX.
Real jeffreys(Family family, const Matrix& full, const Vector& y, const Vector& b,
              Real strength = 0.5) {
  using Reals = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;
  const Reals x = full.cast<Real>();
  const Reals weights = (x * b.cast<Real>()).unaryExpr([&](Real eta) {
    const Real mu = mean_at(family.link, eta);
    const Real slope = family.link == Link::logit
                           ? mu * (1 - mu)
                           : std::exp(-eta * eta / 2) / std::sqrt(2 * std::numbers::pi_v<Real>);
    return slope * slope / (mu * mean_at(family.link, -eta));
  });
  const Reals information = x.transpose() * weights.col(0).asDiagonal() * x;
  const Real log_det = information.ldlt().vectorD().array().log().sum();
  return log_likelihood(family, full, y, b) + strength * log_det;
}

/// Ten rows for each of two groups, with so many events in each.
Frame two_by_two(Index first, Index second) {
  return frame_of(Vector::NullaryExpr(20, [](Index i) { return i < 10 ? 0.0 : 1.0; }),
                  Vector::NullaryExpr(
                      20, [&](Index i) { return i % 10 < (i < 10 ? first : second) ? 1.0 : 0.0; }));
}

TEST(Firth, AddsAHalfToEachCellOfATable) {
  const Vector logits{{std::log(4.5 / 6.5), std::log(0.5 / 10.5)}};
  const Fit odds = fit(two_by_two(4, 0), of_y({}, Family::binomial), {"firth"});
  EXPECT_LT(gap(column(odds), Vector{{logits[0], logits[1] - logits[0]}}), 1e-8);
  const Fit rates = fit(two_by_two(4, 0), of_y({}, Family::poisson), {"firth"});
  EXPECT_LT(gap(column(rates), Vector{{std::log(0.45), std::log(0.5 / 4.5)}}), 1e-8);
}

TEST(Firth, IsAStationaryPointWithAndWithoutSeparation) {
  for (unsigned seed = 1; seed <= 30; ++seed) {
    const auto family = from_name<Family>(seed % 2 == 0 ? "binomial" : "binomial(link=probit)");
    const Matrix x = collinear(12 + seed, 2 + seed % 6, 0.9, seed);
    const Vector y = response(4 * x, Family::binomial, seed);
    const Fit found = fit(frame_of(x, y), of_y({}, family), {"firth"});
    const auto objective = [&](const Vector& b) { return jeffreys(family, with_ones(x), y, b); };
    EXPECT_LT(gradient(objective, column(found)).norm(), 1e-5) << seed;
  }
}

TEST(Firth, IsTheBaseOfAnyFilter) {
  const Matrix x = collinear(25, 4, 0.9, 3);
  const Frame frame = frame_of(x, (x.col(0).array() > 0).cast<double>());
  const Analysis analysis = of_y({}, Family::binomial);
  const Vector firth = column(fit(frame, analysis, {"firth"}));
  EXPECT_LT(gap(column(fit(frame, analysis, {"ridge(k=0, base=firth)"})), firth), 1e-12);
  EXPECT_LT(
      gap(column(fit(frame, analysis, {"stein(c=0.5, base=firth)"})).tail(4), firth.tail(4) / 2),
      1e-12);
  EXPECT_TRUE(column(fit(frame, analysis, {"liu(d=cv, base=firth)"})).allFinite());
  EXPECT_THAT([&] { fit(frame, analysis, {"liu"}); }, refused("base=firth"));
  EXPECT_THAT([&] { fit(frame, analysis, {"liu(base=frith)"}); }, refused("did you mean 'firth'"));
}

TEST(Firth, GivesTheDefaultIntervalsUnderSeparation) {
  Frame frame = two_by_two(4, 0);
  Analysis analysis = of_y({}, Family::binomial);
  const Fit found = fit(frame, analysis);
  const Fit firth = fit(frame, analysis, {"firth"});
  EXPECT_TRUE(found.result.has_note("firth_intervals"));
  EXPECT_EQ(found.result.table("coefficients").find("conf_low")->group, "Firth's fit");
  EXPECT_LT(gap(column(found, "conf_low"), column(firth, "conf_low")), 1e-7);
  // The rows without events have tiny residuals, which must not make their interval short.
  analysis.vcov = Vcov::hc3;
  EXPECT_GE(column(fit(frame, analysis), "unbiased_std_error")[1], column(firth, "std_error")[1]);
}

TEST(Profile, EndsWhereTheLikelihoodHasFallenByTheCriticalValue) {
  constexpr double chi_squared = 3.841458820694124;
  for (const bool firth : {true, false}) {
    const Frame frame = two_by_two(6, firth ? 0 : 1);
    const Matrix full = with_ones(Vector::Map(frame.at("x1").values, 20));
    const Vector y = Vector::Map(frame.at("y").values, 20);
    const Fit found =
        fit(frame, of_y({}, Family::binomial), {firth ? "firth" : "ml", Intervals::profile});
    const auto profile = [&](double slope) {
      const auto loss = [&](double intercept) {
        return static_cast<double>(
            -2 * jeffreys(Family::binomial, full, y, Vector{{intercept, slope}}, firth ? 0.5 : 0));
      };
      return boost::math::tools::brent_find_minima(loss, -9.0, 9.0, 26).second;
    };
    const double least = profile(column(found)[1]);
    EXPECT_NEAR(profile(column(found, "conf_low")[1]) - least, chi_squared, 1e-6);
    EXPECT_NEAR(profile(column(found, "conf_high")[1]) - least, chi_squared, 1e-6);
    EXPECT_NEAR(column(found, "p_value")[1], std::erfc(std::sqrt((profile(0) - least) / 2)), 1e-8);
  }
}

}  // namespace
}  // namespace ridgelab::test
