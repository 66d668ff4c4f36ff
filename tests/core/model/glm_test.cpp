#include <cmath>

#include "data.h"

namespace ridgelab::test {
namespace {

Vector means(Family family, const Vector& eta) {
  return family == Family::poisson ? Vector(eta.array().exp())
                                   : Vector(1 / (1 + (-eta.array()).exp()));
}

class EachFamily : public testing::TestWithParam<Family> {};
INSTANTIATE_TEST_SUITE_P(Glm, EachFamily, testing::Values(Family::binomial, Family::poisson));

TEST_P(EachFamily, ThePenalizedScoreIsZero) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    const Index n = std::array{40, 300, 6000, 20}[seed % 4];
    const Index p = std::array{2, 9, 31, 60}[seed % 4];
    const Matrix z = collinear(n, p, 0.95, seed);
    const Matrix x = (z * std::pow(10, seed % 7)).array() + 50;
    const Vector y = response(z, GetParam(), seed);
    const Vector weights = normals(n, 1, seed + 1).array().exp();
    const Vector offset = normals(n, 1, seed + 2) * (seed % 3);
    Frame frame = frame_of(x, y);
    add(frame, "w", weights);
    add(frame, "o", offset);
    Analysis analysis = of_y(Scale::none, GetParam());
    analysis.roles.weights = "w";
    analysis.roles.offset = "o";
    const double k = std::pow(100, seed % 7);
    const Vector b = column(fit(frame, analysis, {"ridge(k=" + std::to_string(k) + ")"}));
    const Vector residuals = weights.cwiseProduct(y - means(GetParam(), with_ones(x) * b + offset));
    EXPECT_LT(gap((x.array() - 50).matrix().transpose() * residuals, k * b.tail(p)), 1e-8) << seed;
    EXPECT_NEAR(residuals.sum(), 0, 1e-8) << seed;
  }
}

TEST_P(EachFamily, ManyRowsReachTheMaximumWhateverAFewOfThemSuggest) {
  Matrix x = collinear(60000, 20, 0.9, 1);
  Vector y = response(x, GetParam(), 2);
  for (const bool misleading : {false, true}) {
    for (Index first = 0; misleading && first + 8 < y.size(); first += 128)
      y.segment(first, 8).setZero();
    const Vector b = column(fit(frame_of(x, y), of_y({}, GetParam()), {"ml"}));
    EXPECT_LT((with_ones(x).transpose() * (y - means(GetParam(), with_ones(x) * b))).norm(), 1e-7);
  }
}

TEST_P(EachFamily, RemlMinimizesTheLaplaceCriterion) {
  const Matrix x = collinear(120, 5, 0.7, 3);
  const Vector y = response(x, GetParam(), 4);
  const Frame frame = frame_of(x, y);
  const Analysis analysis = of_y(Scale::none, GetParam());
  const auto laplace = [&](double k) {
    const Fit ridge = fit(frame, analysis, {"ridge(k=" + std::to_string(k) + ")"});
    const Vector mu = means(GetParam(), with_ones(x) * column(ridge));
    const Vector weights =
        GetParam() == Family::poisson ? mu : Vector(mu.array() * (1 - mu.array()));
    Matrix information = gram(weights.cwiseSqrt().asDiagonal() * with_ones(x));
    information.diagonal().tail(5).array() += k;
    return ridge.result.fact("deviance") + k * column(ridge).tail(5).squaredNorm() +
           std::log(information.determinant()) - 5 * std::log(k);
  };
  const double k = fit(frame, analysis, {"ridge(k=reml)"}).model.parameters["k"];
  EXPECT_LT(laplace(k), laplace(k * 1.002));
  EXPECT_LT(laplace(k), laplace(k / 1.002));
}

TEST_P(EachFamily, FiltersActOnTheMaximumLikelihoodFit) {
  const Matrix x = collinear(200, 3, 0.9, 5);
  const Frame frame = frame_of(x, response(x, GetParam(), 6));
  const Analysis analysis = of_y(Scale::none, GetParam());
  const Vector eta = with_ones(x) * column(fit(frame, analysis, {"ml"}));
  const Vector mu = means(GetParam(), eta);
  const Vector weights = GetParam() == Family::poisson ? mu : Vector(mu.array() * (1 - mu.array()));
  Matrix information = gram(weights.cwiseSqrt().asDiagonal() * with_ones(x));
  information.diagonal().tail(3).array() += 4;
  const Vector want =
      information.partialPivLu().solve(with_ones(x).transpose() * weights.cwiseProduct(eta));
  EXPECT_LT(gap(column(fit(frame, analysis, {"ridge_onestep(k=4)"})), want), 1e-7);
}

TEST_P(EachFamily, ALevelWithNoEventsIsQuasiSeparation) {
  for (const Index n : {30, 20000}) {
    Matrix x = normals(n, 20 - 17 * (n < 100), 7);
    Vector y = response(x, GetParam(), 8);
    x.col(1).setZero();
    x.col(1).head(4).setOnes();
    y.head(4).setZero();
    const Frame frame = frame_of(x, y);
    const Analysis analysis = of_y({}, GetParam());
    EXPECT_THAT([&] { fit(frame, analysis, {"ml"}); },
                refused("quasi-completely separated by x2."));
    const Fit ridge = fit(frame, analysis);
    EXPECT_TRUE(ridge.result.has_note("separation"));
    EXPECT_LT(column(ridge).cwiseAbs().maxCoeff(), 20);
    EXPECT_LT(gap(column(ridge, "p_value"), column(fit(frame, analysis, {"firth"}), "p_value")),
              1e-6);
  }
}

TEST(Glm, CompleteSeparationLeavesTheDefaultFitSensible) {
  const Matrix x = normals(20, 2, 9);
  const Frame frame = frame_of(x, ((x.col(0) + x.col(1)).array() > 0).cast<double>());
  const Analysis analysis = of_y({}, Family::binomial);
  EXPECT_THAT([&] { fit(frame, analysis, {"ridge(k=hkb)"}); },
              refused("completely separated by a combination of x1 and x2"));
  EXPECT_THAT([&] { fit(frame, analysis, {"ridge(k=0)"}); }, refused("separated"));
  EXPECT_THAT(column(fit(frame, analysis)).tail(2),
              testing::Each(testing::AllOf(testing::Gt(1), testing::Lt(10))));
}

TEST(Glm, AStrongContrastIsNotShrunkAway) {
  // Near separation, the curvature at the ML fit understates what heavy shrinkage costs.
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Matrix x = collinear(50, 5, 0.999, seed);
    const Vector y = response(70 * (x.col(0) - x.col(1)), Family::binomial, seed);
    const Analysis analysis = of_y({}, Family::binomial);
    for (const auto& [name, slack] : {std::pair{"auto", 0.01}, std::pair{"loocv", 0.005}}) {
      const Fit fitted = fit(frame_of(x, y), analysis, {std::string("ridge(k=") + name + ")"});
      PathOptions options{.values = {fitted.model.parameters.at("k")}, .folds = false};
      for (int power = -14; power < 4; ++power) options.values.push_back(std::exp(power));
      const Vector values =
          vector_of(path(frame_of(x, y), analysis, options).tables[0].numbers(name));
      EXPECT_LT(values[0], values.minCoeff() + slack) << name << seed;
    }
  }
}

TEST(Glm, AnExtremePredictorIsNotSeparation) {
  Matrix x = normals(60, 1, 10);
  Vector y = response(x, Family::binomial, 11);
  const Vector without =
      column(fit(frame_of(x.topRows(59), y.head(59)), of_y({}, Family::binomial), {"ml"}));
  x(59, 0) = 1e7;
  y[59] = 1;
  EXPECT_LT(gap(column(fit(frame_of(x, y), of_y({}, Family::binomial), {"ml"})), without), 1e-7);
}

// Dobson's trial, against R's glm.
TEST(Glm, PoissonWithFactorsMatchesR) {
  Frame frame{{Column::of("y", {18, 17, 15, 20, 10, 20, 25, 13, 12}),
               Column::of("outcome", {1, 2, 3, 1, 2, 3, 1, 2, 3})},
              9};
  Analysis analysis = of_y({}, Family::poisson);
  analysis.roles.factors = {"outcome"};
  const Fit ml = fit(frame, analysis, {"ml"});
  EXPECT_LT(gap(column(ml), Vector{{std::log(21), std::log(40.0 / 63), std::log(47.0 / 63)}}),
            1e-12);
  EXPECT_NEAR(column(ml, "std_error")[1], std::sqrt(1.0 / 63 + 1.0 / 40), 1e-8);
  EXPECT_NEAR(ml.result.fact("deviance"), 5.129141077, 1e-8);
  EXPECT_NEAR(ml.result.fact("null_deviance"), 10.58144586, 1e-7);
  EXPECT_NEAR(ml.result.fact("aic"), 52.7613184, 1e-6);
}

TEST(Glm, ClearOverdispersionWidensTheIntervals) {
  const Matrix x = normals(400, 2, 12);
  const Vector y = response(x, Family::poisson, 13);
  const Fit plain = fit(frame_of(x, y), of_y({}, Family::poisson), {"ml"});
  const Fit clustered = fit(frame_of(x, 5 * y), of_y({}, Family::poisson), {"ml"});
  EXPECT_FALSE(plain.result.has_note("overdispersion"));
  EXPECT_TRUE(clustered.result.has_note("overdispersion"));
  EXPECT_EQ(plain.result.fact("dispersion"), 1);
  const Eigen::ArrayXd means = (with_ones(x) * column(plain)).array().exp();
  const double pearson = ((y.array() - means).square() / means).sum() / 397;
  EXPECT_NEAR(clustered.result.fact("dispersion"), 5 * pearson, 1e-6);
  EXPECT_LT(gap(column(clustered, "std_error"), column(plain, "std_error") * std::sqrt(pearson)),
            1e-6);
}

TEST(Glm, ResponsesOutOfRangeAreNamed) {
  const Matrix x = normals(4, 1, 14);
  EXPECT_THAT(
      [&] {
        fit(frame_of(x, Vector{{0, 1, 2, 1}}), of_y({}, Family::binomial));
      },
      refused("is 2 in row 3"));
  EXPECT_THAT(
      [&] {
        fit(frame_of(x, Vector{{0, -1, 2, 1}}), of_y({}, Family::poisson));
      },
      refused("is -1 in row 2"));
  EXPECT_THAT(
      [&] {
        fit(frame_of(x, Vector{{0, 1, 2, 1.5}}), of_y({}, Family::poisson));
      },
      refused("is 1.5 in row 4"));
  EXPECT_THAT([&] { fit(frame_of(x, Vector::Ones(4)), of_y({}, Family::binomial)); },
              refused("always 1"));
}

TEST(Glm, TheEventCanBeChosen) {
  const Frame frame{{Column::of("x", {1, 2, 3, 4, 5, 6}),
                     Column::of("y", {0, 0, 1, 0, 1, 1}, {"benign", "malignant"})},
                    6};
  Analysis analysis = of_y({}, Family::binomial);
  const Fit second = fit(frame, analysis, {"ml"});
  EXPECT_EQ(second.model.classes[1], "malignant");
  analysis.roles.event = "benign";
  EXPECT_LT(gap(column(fit(frame, analysis, {"ml"})), -column(second)), 1e-12);
}

}  // namespace
}  // namespace ridgelab::test
