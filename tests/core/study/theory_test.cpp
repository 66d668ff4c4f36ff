#include <cmath>

#include "studies.h"
#include "study/cell.h"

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

/// The study's mean loss, and its failures, are those of fitting each replication as a data set.
void expect_same_as_fits(const Study& study, double tolerance) {
  const Table table = results(study);
  const std::size_t count = study.methods.size();
  const StudyDesign& design = study.designs[0];
  const std::vector<Cell> cells = make_cells(study);
  Analysis analysis{.roles = {.response = "y", .intercept = design.intercept[0].has_value()},
                    .family = study.family,
                    .methods = {.scale = design.scale[0]}};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    double loss = 0;
    double failed = 0;
    for (int number = 1; number <= study.replications; ++number) {
      analysis.seed = cells[row / count].seed_of(number - 1);
      try {
        const Vector slopes = column(fit(replication(study, 1 + row / count, number), analysis,
                                         {study.methods[row % count]}))
                                  .tail(design.p[0]);
        loss += (slopes.array() - 1 / std::sqrt(design.p[0])).square().sum();
      } catch (const InputError&) {
        ++failed;
      }
    }
    EXPECT_EQ(table.numbers("failed")[row], failed) << study.methods[row % count];
    EXPECT_NEAR(table.numbers("mse")[row] * (study.replications - failed) / loss, 1, tolerance)
        << row << ": " << study.methods[row % count] << " with p = " << design.p[0];
  }
}

TEST(StudyTheory, LanesGiveWhatSingleFitsGive) {
  for (const int p : {1, 2, 5, 21}) {
    Study study =
        study_of({"ols", "ridge(k=km6)", "mrr", "lkm", "ridge(k=1/max(vif))"}, 30, p, 0.9, 11);
    if (p == 1) study.methods.erase(study.methods.begin() + 2);
    study.designs[0].x = {Predictors::random, Predictors::fixed};
    study.designs[0].errors = {"normal", "t(df=4)"};
    expect_same_as_fits(study, 1e-9);
    study.designs[0].intercept = {2.0};
    study.designs[0].scale = {Scale::none};
    expect_same_as_fits(study, 1e-9);
    study.methods = {"ridge(k=auto)", "ridge(k=loocv)", "liu(d=loocv)", "pcr(r=loocv)"};
    expect_same_as_fits(study, 1e-4);
    study.methods = {"ridge(k=cv)", "liu(d=cv)", "pcr(r=cv)", "liu_type1(k=hkb, d=cv)"};
    expect_same_as_fits(study, 1e-4);
    study.designs[0].intercept = {std::nullopt};
    study.designs[0].scale = {Scale::sd};
    expect_same_as_fits(study, 1e-4);
  }
  expect_same_as_fits(study_of({"ridge(k=auto)", "pcr(r=2)"}, 6, 9, 0.5, 5), 1e-9);
}

TEST(StudyTheory, GammaLanesGiveWhatSingleFitsGive) {
  for (const double dispersion : {0.1, 3.0}) {
    Study study = study_of({"ml", "ridge(k=0.5)", "ridge(k=hkb)", "liu(d=opt)"}, 15, 3, 0.8, 60);
    study.family = from_name<Family>("gamma");
    study.designs[0].noise = {{Noise::Kind::dispersion, dispersion}};
    expect_same_as_fits(study, 1e-5);
    study.designs[0].intercept = {-1.0};
    expect_same_as_fits(study, 1e-5);
    study.methods = {"ridge(k=auto)", "ridge(k=loocv)"};
    expect_same_as_fits(study, 2e-3);
  }
}

TEST(StudyTheory, GlmLanesGiveWhatSingleFitsGive) {
  for (const Family family : {Family::binomial, Family::poisson}) {
    // Small enough for some replications to be separated.
    Study study = study_of({"ml", "ridge(k=0.5)", "ridge(k=hkb)", "ridge(k=k9l)", "liu(d=0.5)"},
                           family == Family::poisson ? 9 : 14, 3, 0.8, 60);
    study.family = family;
    expect_same_as_fits(study, 1e-5);
    study.designs[0].intercept = {-1.0};
    expect_same_as_fits(study, 1e-5);
    EXPECT_GT(results(study).numbers("failed")[0], 0);
    study.methods = {"ridge(k=auto)", "ridge(k=loocv)"};
    expect_same_as_fits(study, 2e-3);
  }
}

TEST(StudyTheory, GlmLanesGiveWhatSingleFitsGiveFarIntoSeparation) {
  Study study = study_of({"ridge(k=auto)", "ridge(k=1e-5)", "ridge(k=3)"}, 13, 7, 0.999, 80);
  study.family = Family::binomial;
  study.designs[0].intercept = {1.0};
  expect_same_as_fits(study, 2e-3);

  study.methods = {"ridge(k=3)"};
  study.replications = 2000;
  const Table alone = results(study);
  study.methods.emplace_back("ridge(k=1e-30)");
  const Table after_a_tiny_k = results(study);
  EXPECT_EQ(after_a_tiny_k.numbers("failed")[0], alone.numbers("failed")[0]);
  EXPECT_NEAR(after_a_tiny_k.numbers("mse")[0], alone.numbers("mse")[0], 1e-7);
}

}  // namespace
}  // namespace ridgelab::test
