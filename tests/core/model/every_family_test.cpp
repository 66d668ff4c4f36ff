#include "family/likelihood.h"
#include "likelihoods.h"
#include "ridgelab/compare.h"
#include "ridgelab/diagnose.h"
#include "tables.h"

namespace ridgelab::test {
namespace {

class EveryGlm : public testing::TestWithParam<Family> {};

INSTANTIATE_TEST_SUITE_P(, EveryGlm, testing::ValuesIn(every_glm()), [](const auto& each) {
  return std::string(each.param->name) + "_" + name_of(each.param.link);
});

TEST_P(EveryGlm, RidgeMakesThePenalisedScoreZero) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    const Matrix x = collinear(150 + 7 * seed, 2 + seed, 0.9, seed);
    const Vector y = mild_response(x, GetParam(), seed);
    for (const double k : {0.0, 3.0, 200.0}) {
      const Fit found = fit(frame_of(x, y), of_y(Scale::none, GetParam()),
                            {"ridge(k=" + std::to_string(k) + ")"});
      const auto objective = [&](const Vector& b) {
        return log_likelihood(found.model.family, with_ones(x), y, b) -
               k * b.tail(x.cols()).squaredNorm() / 2;
      };
      // In standard errors, at a dispersion of 1.
      const Vector score =
          gradient(objective, column(found)).cwiseProduct(column(found, "std_error"));
      EXPECT_LT(score.norm(), 2e-6) << seed << " " << k;
    }
  }
}

TEST_P(EveryGlm, TheDevianceAndTheAicFollowTheLikelihood) {
  const Matrix x = collinear(120, 3, 0.5, 5);
  const Vector y = mild_response(x, GetParam(), 6);
  const Fit ml = fit(frame_of(x, y), of_y({}, GetParam()), {"ml"});
  const Fit shrunk = fit(frame_of(x, y), of_y({}, GetParam()), {"stein(c=0.3)"});
  const auto minus_twice = [&](const Fit& found) {
    return static_cast<double>(-2 *
                               log_likelihood(ml.model.family, with_ones(x), y, column(found)));
  };
  EXPECT_NEAR(shrunk.result.fact("deviance") - ml.result.fact("deviance"),
              minus_twice(shrunk) - minus_twice(ml), 1e-9);
  if (!GetParam().estimates_shape()) return;
  EXPECT_NEAR(ml.result.fact("aic"), minus_twice(ml) + 2 * 5, 1e-7);
  const auto in_shape = [&](const Vector& log_shape) {
    Family family = GetParam();
    family.shape = std::exp(log_shape[0]);
    return log_likelihood(family, with_ones(x), y, column(ml));
  };
  const double shape = ml.result.fact(GetParam()->shape.name);
  EXPECT_NEAR(gradient(in_shape, Vector::Constant(1, std::log(shape)))[0], 0, 1e-5);
}

TEST_P(EveryGlm, EveryAnalysisRuns) {
  // With fewer events, the best fit under the log link can give some row a probability of 1.
  const Matrix x = collinear(GetParam()->binary ? 600 : 160, 4, 0.9, 7);
  const Frame frame = frame_of(x, mild_response(x, GetParam(), 8));
  const Analysis analysis = of_y({}, GetParam());
  CompareOptions methods{{"ml", "ridge", "ridge(k=cv)", "ridge(k=loocv)", "liu", "pcr"}};
  // Jeffreys's penalty is infinite where a probability can reach 0 or 1.
  if (!GetParam()->binary || !simd::is_confined(GetParam()))
    methods.methods.insert(methods.methods.end(), {"firth", "kl(base=firth)"});
  const Result raced = compare(frame, analysis, methods);
  EXPECT_TRUE(vector_of(raced.table("methods").numbers("train_deviance")).allFinite())
      << testing::PrintToString(messages_of(raced));
  EXPECT_TRUE(vector_of(path(frame, analysis, {.points = 5}).table("criteria").numbers("auto"))
                  .allFinite());
  EXPECT_GT(diagnose(frame, analysis).fact("condition_number"), 3);

  const Fit found = fit(frame, analysis, {.method = "ml", .residuals = true});
  const Table rows = predict(found.model, frame, {.interval = Band::confidence}).tables[0];
  const Vector means = vector_of(rows.numbers("predictions"));
  const Vector expected = (with_ones(x) * column(found)).unaryExpr([](double eta) {
    return static_cast<double>(mean_at(GetParam().link, eta));
  });
  EXPECT_LT(gap(means, expected), 1e-13);
  EXPECT_LT(gap(vector_of(found.result.table("residuals").numbers("fitted")), expected), 1e-13);
  EXPECT_TRUE((vector_of(rows.numbers("lower")).array() < means.array()).all());
  EXPECT_TRUE((vector_of(rows.numbers("upper")).array() > means.array()).all());
}

TEST_P(EveryGlm, FrequencyWeightsAreRepeatedRows) {
  const Matrix x = collinear(90, 3, 0.8, 9);
  const Vector y = mild_response(x, GetParam(), 10);
  Frame weighted = frame_of(x, y);
  add(weighted, "w", Vector::NullaryExpr(90, [](Index i) { return i < 30 ? 2.0 : 1.0; }));
  Analysis analysis = of_y({}, GetParam());
  analysis.vcov = Vcov::classical;
  const Fit repeated =
      fit(frame_of(stacked(x, x.topRows(30)), stacked(y, y.head(30))), analysis, {"ridge(k=hkb)"});
  analysis.roles.weights = "w";
  analysis.roles.frequency_weights = true;
  const Fit counted = fit(weighted, analysis, {"ridge(k=hkb)"});
  EXPECT_LT(gap(column(counted), column(repeated)), 1e-6);
  EXPECT_LT(gap(column(counted, "conf_low"), column(repeated, "conf_low")), 1e-6);
}

TEST(PositiveFamilies, TheDefaultFitIgnoresTheUnitsOfTheResponse) {
  const Matrix x = collinear(80, 4, 0.9, 11);
  for (const Family family : every_glm()) {
    if (!family->estimates_dispersion) continue;
    const Vector y = mild_response(x, family, 12);
    const auto means = [&](double unit) -> Vector {
      const Frame frame = frame_of(x, unit * y);
      const Model model = fit(frame, of_y({}, family)).model;
      return vector_of(predict(model, frame).tables[0].numbers("predictions")) / unit;
    };
    for (const double unit : {1e-7, 1e9})
      EXPECT_LT(gap(means(unit), means(1)), 1e-4) << name_of(family) << unit;
  }
}

TEST(Shapes, AWideModelHasADefaultFitThatBeatsTheMean) {
  const Matrix x = collinear(1060, 90, 0.9, 13);
  for (const char* name : {"negbin", "beta"}) {
    const auto family = from_name<Family>(name);
    const Vector mild = mild_response(x, family, 14);
    const Eigen::ArrayXd strong = x.col(0).array().exp() * mild.array();
    const Vector y =
        family->accepts(2, 1, false) ? Vector(strong.round()) : Vector(strong / (1 + strong));
    const Fit found = fit(frame_of(x.topRows(60), y.head(60)), of_y({}, family));
    EXPECT_TRUE(found.result.has_note("null_shape"));
    const Vector means =
        vector_of(predict(found.model, frame_of(x, y)).tables[0].numbers("predictions"));
    EXPECT_LT((y - means).tail(1000).norm(),
              (y.tail(1000).array() - y.head(60).mean()).matrix().norm())
        << name;
  }
}

TEST(Zeros, DoNotMakeTheDefaultFitFollowNoise) {
  for (const char* name : {"tweedie", "negbin", "quasipoisson"}) {
    for (const Index n : {30, 400}) {
      double edf = 0;
      for (unsigned seed = 1; seed <= 6; ++seed) {
        const Vector y = (3 * normals(n, 1, seed).array() - 2).max(0).round();
        edf += fit(frame_of(normals(n, 40, 50 + seed), y), of_y({}, from_name<Family>(name)))
                   .result.fact("edf") /
               6;
      }
      EXPECT_LT(edf, 12) << name << n;
    }
  }
}

TEST(Shapes, AmongManyRowsAreStillAtTheMaximum) {
  const Matrix x = collinear(8000, 3, 0.9, 16);
  const auto family = from_name<Family>("negbin");
  const Vector y = mild_response(x, family, 17);
  const Fit found = fit(frame_of(x, y), of_y({}, family), {"ml"});
  const auto in_shape = [&](const Vector& log_shape) {
    Family other = family;
    other.shape = std::exp(log_shape[0]);
    return log_likelihood(other, with_ones(x), y, column(found)) / 8000;
  };
  EXPECT_NEAR(gradient(in_shape, Vector::Constant(1, std::log(found.result.fact("theta"))))[0], 0,
              2e-8);
}

TEST(Shapes, CountsWithNoExtraVarianceGiveThePoissonFit) {
  const Matrix x = normals(100, 2, 15);
  const Frame frame = frame_of(x, (x.col(0).array().tanh() + 4).round());
  const Fit found = fit(frame, of_y({}, from_name<Family>("negbin")), {"ml"});
  EXPECT_TRUE(found.result.has_note("infinite_shape"));
  EXPECT_LT(gap(column(found), column(fit(frame, of_y({}, Family::poisson), {"ml"}))), 1e-8);
}

TEST(Links, KeepTheirDigitsInTheTails) {
  const Vector eta = Vector::LinSpaced(301, -36, 8);
  for (const char* name : {"binomial(link=probit)", "binomial(link=cloglog)"}) {
    const Model model{.family = from_name<Family>(name), .terms = {{"x1"}}, .coefficients = {0, 1}};
    const std::vector<double> means =
        predict(model, frame_of(eta, eta)).tables[0].numbers("predictions");
    for (Index i = 0; i < eta.size(); ++i)
      EXPECT_NEAR(static_cast<double>(means[i] / mean_at(model.family.link, eta[i])), 1, 2e-13)
          << eta[i];
  }
}

TEST(Links, AMeanDrivenToTheEndOfItsRangeIsRefusedWithTheCause) {
  const Vector x = Vector::LinSpaced(40, 0, 1);
  const Vector y =
      Vector::NullaryExpr(40, [](Index i) { return i > 20 || i % 7 == 3 ? 1.0 : 0.0; });
  Analysis analysis = of_y({}, from_name<Family>("binomial(link=log)"));
  EXPECT_THAT([&] { fit(frame_of(x, y), analysis, {"ml"}); }, refused("the logit link cannot"));
  analysis.roles.intercept = false;
  EXPECT_THAT([&] { fit(frame_of(x, y), analysis); }, refused("needs an intercept"));
}

}  // namespace
}  // namespace ridgelab::test
