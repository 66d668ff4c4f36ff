#include "tables.h"

namespace ridgelab::test {
namespace {

/// Counts whose variance is about `dispersion` times their mean.
Vector overdispersed(const Vector& eta, double dispersion, unsigned seed) {
  std::mt19937_64 engine(seed);
  return eta.unaryExpr([&](double e) -> double {
    const double mean =
        std::gamma_distribution<>(std::exp(e) / (dispersion - 1), dispersion - 1)(engine);
    return mean > 0 ? std::poisson_distribution<>(mean)(engine) : 0;
  });
}

TEST(Dispersion, SurvivesOneRowWithATinyMean) {
  Matrix x = normals(300, 2, 1);
  x.col(1) = x.col(1).cwiseMax(0);
  Vector y = overdispersed(4 + 0.3 * x.col(0).array() - 0.8 * x.col(1).array(), 3, 2);
  x(7, 1) = 30;
  y[7] = 2;
  const Fit got = fit(frame_of(x, y), of_y({}, Family::poisson));
  EXPECT_LT(got.result.fact("dispersion"), 10);
  EXPECT_EQ(got.result.facts.texts("vcov")[0], "hc3");
  EXPECT_NEAR(column(got)[2], column(got, "unbiased")[2], 0.02);
  EXPECT_LT(column(got, "p_value")[2], 1e-6);
}

TEST(Dispersion, IsEstimatedAlongWithKInWideData) {
  const Matrix x = collinear(1050, 70, 0.3, 3);
  const Vector eta = 5 + 0.3 * x.col(0).array();
  const Vector y = overdispersed(eta, 30, 4);
  const auto error = [&](const char* method) {
    const Fit got = fit(frame_of(x.topRows(50), y.head(50)), of_y({}, Family::poisson), {method});
    return (with_ones(x) * column(got) - eta).tail(1000).squaredNorm();
  };
  EXPECT_LT(error("ridge(k=auto)"), 1.3 * error("ridge(k=cv)"));
}

TEST(Dispersion, IsSeldomFoundInTrueCountsOrShares) {
  int found = 0;
  for (unsigned seed = 1; seed <= 300; ++seed) {
    const Matrix x = normals(60, 3, seed);
    std::mt19937_64 engine(seed);
    const bool counts = seed % 2 == 0;
    Frame frame = frame_of(x, x.col(0).unaryExpr([&](double e) -> double {
      return counts ? std::poisson_distribution<>(std::exp(e - 1))(engine)
                    : std::binomial_distribution<>(4, 1 / (1 + std::exp(1 - e)))(engine) / 4.0;
    }));
    add_cells(frame, "trials", [&](Index) { return counts ? 1 : 4; });
    Analysis analysis = of_y({}, counts ? Family::poisson : Family::binomial);
    analysis.roles.weights = "trials";
    found += fit(frame, analysis, {"ml"}).result.has_note("overdispersion") ? 1 : 0;
  }
  EXPECT_LE(found, 24);
}

TEST(Dispersion, KeepsTheSizeOfTestsOnOverdispersedShares) {
  int significant = 0;
  for (unsigned seed = 1; seed <= 300; ++seed) {
    const Matrix z = normals(50, 2, seed);
    std::mt19937_64 engine(seed);
    Frame frame = frame_of(z.leftCols(1), z.col(1).unaryExpr([&](double e) {
      return std::binomial_distribution<>(40, 1 / (1 + std::exp(e)))(engine) / 40.0;
    }));
    add_cells(frame, "trials", [](Index) { return 40; });
    Analysis analysis = of_y({}, Family::binomial);
    analysis.roles.weights = "trials";
    significant += column(fit(frame, analysis), "p_value")[1] < 0.05 ? 1 : 0;
  }
  EXPECT_LE(significant, 24);
}

TEST(Weights, ThatAreExposuresGiveTheOffsetsAnswer) {
  const Matrix x = collinear(120, 3, 0.8, 5);
  const Vector exposure = (3 + normals(120, 1, 6).array()).exp();
  std::mt19937_64 engine(7);
  const Vector counts = exposure.cwiseProduct((0.5 * x.col(0).array() - 2).exp().matrix())
                            .unaryExpr([&](double mean) -> double {
                              return std::poisson_distribution<>(mean)(engine);
                            });
  Frame frame = frame_of(x, counts);
  add(frame, "exposure", exposure);
  Analysis offset = of_y(Scale::none, Family::poisson);
  offset.roles.offset = "log(exposure)";
  Analysis rates = of_y(Scale::none, Family::poisson);
  rates.roles = {.response = "y / exposure", .weights = "exposure", .fractional_counts = true};
  const Fit want = fit(frame, offset);
  const Fit got = fit(frame, rates);
  EXPECT_FALSE(got.result.has_note("overdispersion"));
  for (const char* name : {"estimate", "conf_low"})
    EXPECT_LT(gap(column(got, name), column(want, name)), 1e-5);
}

TEST(Weights, ThatAreNotCountsMayHaveAnySize) {
  const Matrix x = collinear(150, 4, 0.8, 8);
  for (const Family family : {Family::gaussian, Family::binomial, Family::poisson}) {
    Frame frame = frame_of(x, response(x, family, 9));
    add(frame, "w", (0.5 * normals(150, 1, 10)).array().exp());
    const auto with = [&](const char* weights) {
      Analysis analysis = of_y({}, family);
      analysis.roles.weights = weights;
      return fit(frame, analysis);
    };
    for (const char* name : {"estimate", "std_error", "conf_low"})
      EXPECT_LT(gap(column(with("w / 150"), name), column(with("w * 1000"), name)), 1e-4)
          << name_of(family);
  }
}

TEST(Separation, IsCalledCompleteWhereItIs) {
  for (unsigned seed = 1; seed <= 200; ++seed) {
    const Matrix x = normals(12 + seed % 30, 1 + seed % 3, seed);
    const Vector y = (x.rowwise().sum().array() > 0.1).cast<double>();
    const Result result = fit(frame_of(x, y), of_y({}, Family::binomial)).result;
    EXPECT_THAT(messages_of(result),
                testing::Contains(testing::HasSubstr(" is completely separated")))
        << seed;
  }
}

}  // namespace
}  // namespace ridgelab::test
