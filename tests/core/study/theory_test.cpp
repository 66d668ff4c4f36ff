#include <cmath>

#include "studies.h"

namespace ridgelab::test {
namespace {

TEST(StudyTheory, LeastSquaresUnderRandomX) {
  Study study = study_of({"ols"}, 20, 4, 0.8);
  study.measures = {Measure::risk, Measure::coverage, Measure::tests, Measure::bias,
                    Measure::plug_in_mse};
  StudyDesign& design = study.designs[0];
  design.dependence.push_back({Dependence::Kind::ar1, 0.6});
  design.dependence.push_back(
      {Dependence::Kind::matrix, 0, {{1, .5, 0, 0}, {.5, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}});
  design.noise = {{Noise::Kind::variance, 4}};
  design.beta = {{Beta::Kind::single}};
  design.intercept = {std::nullopt, 3.0};
  const std::array inverse_traces{1 / 3.4 + 3 / 0.2, (2 + 2 * 1.36) / 0.64, 2 / 0.75 + 2};
  for (const Sampling sampling : {Sampling::automatic, Sampling::rows}) {
    study.sampling = sampling;
    const Table table = results(study);
    ASSERT_EQ(table.rows(), 6);
    for (std::size_t row = 0; row < 6; ++row) {
      const double divisor = row % 2 == 0 ? 15 : 14;
      for (const char* measure : {"mse", "variance", "plug_in_mse"}) {
        EXPECT_LT(distance(table, measure, row, 4 * inverse_traces[row / 2] / divisor), 4)
            << measure << row;
      }
      EXPECT_LT(distance(table, "risk", row, 4 * 4 / divisor), 4) << row;
      EXPECT_LT(distance(table, "coverage", row, 0.95), 4) << row;
      EXPECT_LT(distance(table, "size", row, 0.05), 4) << row;
      EXPECT_LT(distance(table, "bias2", row, 0), 5) << row;
    }
  }
}

TEST(StudyTheory, EveryLawOfErrorsHasItsVariance) {
  Study study = study_of({"ols"}, 30, 2, 0);
  study.designs[0].errors = {"t(df=9)", "skewed(shape=0.7)", "ar1(phi=0.7)",
                             "outliers(share=0.2, size=3)"};
  for (const Sampling sampling : {Sampling::automatic, Sampling::rows}) {
    study.sampling = sampling;
    const Table table = results(study);
    for (std::size_t row = 0; row < 4; ++row)
      EXPECT_LT(distance(table, "mse", row, (row == 3 ? 2.6 : 1) * 2 / 27), 4) << row;
  }
  // The first slope's variance grows by 1 + strength^2 when n is large.
  study = study_of({"ols"}, 2000, 1, 0, 4000);
  study.designs[0].errors = {"heteroscedastic(strength=0.5)"};
  EXPECT_LT(distance(results(study), "mse", 0, 1.25 / 2000), 4);
}

TEST(StudyTheory, RidgeUnderFixedX) {
  Study study =
      study_of({"ridge(k=3)", "ridge(k=best)", "ridge(k=p*sigma2/sum(beta^2))"}, 25, 3, 0.9);
  study.measures = {Measure::bias, Measure::efficiency, Measure::parameter};
  StudyDesign& design = study.designs[0];
  design.x = {Predictors::fixed};
  design.scale = {Scale::none};
  design.beta = {{Beta::Kind::given, {0.5, -0.5, std::sqrt(0.5)}}};
  const Frame frame = replication(study, 1, 1);
  const Matrix cross =
      gram(Matrix::NullaryExpr(25, 3, [&](Index i, Index j) { return frame.columns[j][i]; }));
  const auto parts = [&](double k) {
    const Matrix inverse = (cross + k * Matrix::Identity(3, 3)).inverse();
    return Vector{{(k * inverse * vector_of(design.beta[0].values)).squaredNorm(),
                   (inverse * cross * inverse).trace()}};
  };
  for (const Sampling sampling : {Sampling::automatic, Sampling::rows}) {
    study.sampling = sampling;
    const Table table = results(study);
    EXPECT_LT(distance(table, "mse", 0, parts(3).sum()), 4);
    EXPECT_LT(distance(table, "bias2", 0, parts(3)[0]), 4);
    EXPECT_LT(distance(table, "variance", 0, parts(3)[1]), 4);
    EXPECT_LT(distance(table, "efficiency", 0, parts(0).sum() / parts(3).sum()), 4);
    EXPECT_NEAR(table.numbers("mse")[2], table.numbers("mse")[0], 1e-12);
    const double best = table.numbers("parameter")[1];
    EXPECT_LT(parts(best).sum(), std::min(parts(best * 1.3).sum(), parts(best / 1.3).sum()));
  }
}

TEST(StudyTheory, TheRoutesAgree) {
  Study study =
      study_of({"ridge(k=hkb)", "ridge(k=km4)", "ridge(k=auto)", "liu(d=ok)", "mrr", "pcr(r=2)"},
               14, 5, 0.9);
  StudyDesign& design = study.designs[0];
  design.beta = {{Beta::Kind::random}};
  design.noise = {{Noise::Kind::r2, 0.6}};
  design.intercept = {1.0};
  design.x = {Predictors::random, Predictors::fixed};
  design.errors = {"normal", "t(df=6)", "ar1(phi=0.6)"};
  const Table sufficient = results(study);
  study.sampling = Sampling::rows;
  const Table rows = results(study);
  EXPECT_EQ(sufficient.texts("route")[0], "sufficient");
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    EXPECT_LT(distance(sufficient, "mse", row, rows.numbers("mse")[row]), 4 * std::sqrt(2)) << row;
  }
}

}  // namespace
}  // namespace ridgelab::test
