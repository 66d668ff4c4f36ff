#include <Eigen/Eigenvalues>

#include "ridgelab/compare.h"
#include "ridgelab/diagnose.h"
#include "tables.h"

namespace ridgelab::test {
namespace {

double k_of(const Fit& fit) { return fit.model.parameters.at("k"); }

TEST(MixedScale, LeavesIndicatorsAndMostlyZeroColumnsAtTheirStep) {
  const Index n = 200;
  Matrix x = normals(n, 3, 1);
  x.col(1) = (x.col(1).array() > 1.5).cast<double>() * 3 + 1;
  x.col(2) = (x.col(2).array() > 1).select(x.col(2), 0);
  const Vector y = response(x, Family::gaussian, 2);
  const Fit tuned = fit(frame_of(x, y), of_y());
  EXPECT_EQ(tuned.model.scale, Scale::mixed);
  const double nonzero = (x.col(2).array() != 0).cast<double>().sum();
  const Vector squares{{std::pow(lengths(x)[0], 2), 9.0 * n, x.col(2).squaredNorm() / nonzero * n}};
  EXPECT_LT(gap(column(tuned), normal_equations(x, y, k_of(tuned) * squares)), 1e-10);
  for (const char* method : {"ridge(k=0.1)", "ridge(k=hkb)"})
    EXPECT_EQ(fit(frame_of(x, y), of_y(), {method}).model.scale, Scale::unit);

  // Each method of a comparison keeps its own scale.
  const std::vector<std::string> methods{"ridge(k=auto)", "ridge(k=hkb)"};
  const Result compared = compare(frame_of(x, y), of_y(), {.methods = methods, .test_share = 0});
  for (std::size_t m = 0; m < 2; ++m)
    EXPECT_NEAR(compared.tables[0].numbers("k")[m], k_of(fit(frame_of(x, y), of_y(), {methods[m]})),
                1e-9);
}

TEST(MixedScale, KeepsRareIndicatorsFromDrowningAPredictor) {
  Matrix x = (normals(300, 500, 3).array() > 2.4).cast<double>();
  x.col(0) = normals(300, 1, 4);
  EXPECT_GT(column(fit(frame_of(x, x.col(0) + normals(300, 1, 5)), of_y()))[1], 0.8);
}

TEST(LoneLevel, DoesNotChooseK) {
  const Matrix x = collinear(30, 3, 0.9, 6);
  Frame frame = frame_of(x, response(x, Family::gaussian, 7));
  add_cells(frame, "site", [](Index i) { return i == 4 ? "c" : i % 2 == 0 ? "a" : "b"; });
  Analysis analysis = of_y(Scale::none);
  analysis.roles.unpenalized = {"site"};
  const Frame without = rows_where(frame, [](Index row) { return row != 4; });
  const double want = k_of(fit(without, analysis, {"ridge(k=loocv)"}));
  EXPECT_NEAR(k_of(fit(frame, analysis, {"ridge(k=loocv)"})) / want, 1, 1e-6);
  analysis.folds.count = 30;
  EXPECT_NEAR(k_of(fit(frame, analysis, {"ridge(k=cv)"})) / want, 1, 1e-6);
}

/// Twelve groups of six rows, which share an error and most of their predictors' values.
Frame grouped_rows(Index p, Family family, unsigned seed) {
  const Matrix shared = normals(12, p + 1, seed).replicate(6, 1);
  const Matrix x = shared.leftCols(p) + 0.5 * normals(72, p, seed + 1);
  Frame frame = frame_of(x, response(0.5 * (x.col(0) + shared.col(p)), family, seed + 2));
  add_cells(frame, "g", [](Index i) { return std::string(1, static_cast<char>('a' + i % 12)); });
  return frame;
}

TEST(Groups, AreRespectedByEveryWayOfTuning) {
  const Frame frame = grouped_rows(6, Family::gaussian, 8);
  Analysis analysis = of_y();
  analysis.roles.group = "g";
  const double by_folds = k_of(fit(frame, analysis, {"ridge(k=cv)"}));
  // A criterion gives one answer, whatever the seed.
  analysis.seed = 99;
  for (const char* method : {"ridge(k=auto)", "ridge(k=gcv)", "ridge(k=reml)"})
    EXPECT_EQ(k_of(fit(frame, analysis, {method})), by_folds);
  const Fit left_out = fit(frame, analysis, {"ridge(k=loocv)"});
  EXPECT_EQ(left_out.result.facts.texts("tuning")[0], "12 folds of whole groups");
  Analysis given = of_y();
  given.folds.given = "g";
  EXPECT_NEAR(k_of(left_out) / k_of(fit(frame, given, {"ridge(k=cv)"})), 1, 1e-7);
}

// With its own effect refitted, a held-out unit's error is that of its rows less their mean.
TEST(Groups, WithFixedEffectsAreJudgedWithinEachUnit) {
  for (const Index p : {4, 90}) {
    const Frame frame = grouped_rows(p, Family::gaussian, 11);
    Frame within{.rows = 72};
    for (const Column& own : frame.columns) {
      if (own.has_levels()) continue;
      const Matrix by_unit = Matrix::Map(own.values, 12, 6);
      add(within, own.name, (by_unit.colwise() - by_unit.rowwise().mean()).reshaped());
    }
    within.columns.push_back(frame.at("g"));
    Analysis analysis = of_y(Scale::none);
    analysis.roles.group = "g";
    const PathOptions values{.values = {0.5, 20}};
    const Result want = path(within, analysis, values);
    analysis.roles.unpenalized = {"g"};
    const Result got = path(frame, analysis, values);
    for (const char* name : {"cv", "loocv"})
      EXPECT_LT(
          gap(vector_of(got.tables[0].numbers(name)), vector_of(want.tables[0].numbers(name))),
          1e-8);
  }
}

TEST(Groups, WithFixedEffectsCanBeComparedInEveryFamily) {
  for (const Family family : {Family::gaussian, Family::poisson}) {
    Analysis analysis = of_y({}, family);
    analysis.roles.group = "g";
    analysis.roles.unpenalized = {"g"};
    const Result result =
        compare(grouped_rows(2, family, 14), analysis, {{"ols", "ridge(k=auto)"}});
    for (const char* name : {"cv_rmse", "test_rmse"})
      EXPECT_THAT(result.tables[0].numbers(name),
                  testing::Each(testing::AllOf(testing::Gt(0.3), testing::Lt(3))));
  }
}

TEST(Counts, OfAnySizeAreDividedAmongFolds) {
  const Matrix x = collinear(30, 8, 0.9, 17);
  Frame frame = frame_of(x, response(x, Family::gaussian, 18));
  add_cells(frame, "count", [](Index i) { return 1e9 + i; });
  Analysis analysis = of_y();
  analysis.roles.weights = "count";
  analysis.roles.frequency_weights = true;
  // Every fold has every row, so held-out error is the error of the fit, and nothing is shrunk.
  const Result result = compare(frame, analysis, {{"ols", "ridge(k=cv)"}});
  const Table& methods = result.tables[0];
  EXPECT_NEAR(result.fact("n_test") / 6e9, 1, 1e-3);
  EXPECT_NEAR(methods.numbers("cv_rmse")[0] / methods.numbers("train_rmse")[0], 1, 1e-3);
  EXPECT_LT(methods.numbers("k")[1], 1e-5);
}

TEST(Compare, ScoresABinaryResponseOnHeldOutRows) {
  const Matrix x = normals(260, 3, 19);
  const Vector y = response(x, Family::binomial, 20);
  const Analysis analysis = of_y({}, Family::binomial);
  const Table got =
      compare(frame_of(x, y), analysis, {.methods = {"ml"}, .test_last = 60}).tables[0];
  const Vector eta = with_ones(x.bottomRows(60)) *
                     column(fit(frame_of(x.topRows(200), y.head(200)), analysis, {"ml"}));
  const Eigen::ArrayXd p = (1 + (-eta.array()).exp()).inverse();
  const Eigen::ArrayXd events = y.tail(60);
  double ordered = 0;
  for (Index i = 0; i < 60; ++i)
    ordered += events[i] * ((1 - events) * (p < p[i]).cast<double>()).sum();
  const double brier = (events - p).square().mean();
  EXPECT_NEAR(got.numbers("test_brier")[0], brier, 1e-9);
  EXPECT_NEAR(got.numbers("test_rmse")[0], std::sqrt(brier), 1e-9);
  EXPECT_NEAR(got.numbers("test_log_loss")[0],
              -(events * p.log() + (1 - events) * (1 - p).log()).mean(), 1e-9);
  EXPECT_NEAR(got.numbers("test_auc")[0], ordered / (events.sum() * (60 - events.sum())), 1e-12);
  EXPECT_NEAR(got.numbers("test_calibration_slope")[0],
              column(fit(frame_of(eta, events), analysis, {"ml"}))[1], 1e-7);
  EXPECT_NEAR(got.numbers("cv_log_loss")[0], got.numbers("cv_deviance")[0] / 2, 1e-9);
}

TEST(Restrictions, HoldForWideAndDependentRidge) {
  for (const Index p : {5, 40}) {
    Matrix x = normals(20, p, 21);
    x.col(2) = x.col(0) + x.col(1);
    const Vector y = response(x, Family::gaussian, 22);
    Analysis analysis = of_y(Scale::none);
    analysis.restrictions = {"x1 + 2 * x4 = 1", "x3 = 0"};
    // Lagrange's conditions for the penalised sum of squares.
    Matrix system = Matrix::Zero(p + 3, p + 3);
    system.topLeftCorner(p + 1, p + 1) = gram(with_ones(x));
    system.diagonal().segment(1, p).array() += 3;
    system(p + 1, 1) = system(p + 2, 3) = 1;
    system(p + 1, 4) = 2;
    system = system.selfadjointView<Eigen::Lower>();
    Vector sides(p + 3);
    sides << with_ones(x).transpose() * y, 1, 0;
    const Fit got = fit(frame_of(x, y), analysis, {"ridge(k=3)"});
    EXPECT_LT(gap(column(got), system.partialPivLu().solve(sides).head(p + 1)), 1e-9);
    EXPECT_TRUE(std::isnan(column(got, "p_value")[3]));
    EXPECT_EQ(got.result.facts.find("sklearn_alpha"), nullptr);
  }
}

TEST(Diagnose, GivesWideDataTheEigenvaluesOfItsUnitColumns) {
  const Matrix x = normals(12, 40, 25).array() + 2;
  const Result result = diagnose(frame_of(x, normals(12, 1, 26)), of_y());
  const auto expect = [&](const char* table, const Matrix& columns, Index rank) {
    const Matrix unit = columns.colwise().normalized();
    const Vector want = Eigen::SelfAdjointEigenSolver<Matrix>(gram(unit)).eigenvalues().reverse();
    EXPECT_LT(gap(vector_of(result.table(table).numbers("eigenvalue")), want.head(rank + 1)),
              1e-12);
  };
  expect("centered", x.rowwise() - x.colwise().mean(), 11);
  expect("uncentered", with_ones(x), 12);
}

TEST(Diagnose, FindsWhichColumnsOfWideDataAreDependent) {
  Matrix x = normals(30, 700, 23);
  x.row(0).setZero();
  x.col(5) = Vector::Unit(30, 0);
  const Result result =
      diagnose(frame_of(x, normals(30, 1, 24)), {.roles = {.response = "y", .intercept = false}});
  const std::vector<double>& vifs = result.table("terms").numbers("vif");
  EXPECT_EQ(std::ranges::count(vifs, kInfinity), 699);
  EXPECT_TRUE(std::isfinite(vifs[5]));
  EXPECT_EQ(result.table("centered").rows(), 31);
}

}  // namespace
}  // namespace ridgelab::test
