#include <cmath>

#include "data.h"

namespace ridgelab::test {
namespace {

using testing::HasSubstr;

TEST(Linear, LongleyMatchesNistsCertifiedValues) {
  const Fit ols = fit(example("longley"), {.roles = {.response = "employed"}}, {"ols"});
  const Vector estimates{{-3482258.63459582, 15.0618722713733, -0.358191792925910e-1,
                          -2.02022980381683, -1.03322686717359, -0.511041056535807e-1,
                          1829.15146461355}};
  const Vector errors{{890420.383607373, 84.9149257747669, 0.334910077722432e-1, 0.488399681651699,
                       0.214274163161675, 0.226073200069370, 455.478499142212}};
  EXPECT_LT(gap(column(ols).cwiseQuotient(estimates), Vector::Ones(7)), 1e-14);
  EXPECT_LT(gap(column(ols, "std_error").cwiseQuotient(errors), Vector::Ones(7)), 1e-12);
  EXPECT_NEAR(ols.result.fact("r_squared"), 0.995479004577296, 1e-14);
  // From R's lm and lmtest::dwtest.
  EXPECT_NEAR(column(ols, "p_value")[3], 0.002535092, 1e-9);
  EXPECT_NEAR(ols.result.fact("aic"), 235.2349, 1e-4);
  EXPECT_NEAR(ols.result.fact("durbin_watson"), 2.559488, 1e-6);
  EXPECT_NEAR(ols.result.fact("durbin_watson_p"), 0.4834, 0.02);
}

TEST(Linear, HugeResidualsCostAPolynomialNoDigits) {
  // A sixth difference is orthogonal to every quintic, so each coefficient is exactly 1.
  const Matrix x = Matrix::NullaryExpr(21, 5, [](Index i, Index j) { return std::pow(i, j + 1); });
  Vector y = x.rowwise().sum().array() + 1;
  for (const Index at : {0, 7, 14}) y.segment(at, 7) += 1e6 * Vector{{1, -6, 15, -20, 15, -6, 1}};
  EXPECT_LT(gap(column(fit(frame_of(x, y), of_y(), {"ols"})), Vector::Ones(6)), 1e-14);
}

TEST(Linear, HaldMatchesMassAndLmridge) {
  const Vector slopes{{1.191723, 0.288504, -0.2179601, -0.3542328}};
  EXPECT_LT(gap(column(fit(example("hald"), of_y(), {"ridge(k=0.05)"})).tail(4), slopes), 1e-6);
  EXPECT_LT(
      gap(column(fit(example("hald"), of_y(Scale::sd_pop), {"ridge(k=0.65)"})).tail(4), slopes),
      1e-6);
}

struct Shape {
  Index n, p;
  double correlation;
};
class AnyShape : public testing::TestWithParam<Shape> {};
INSTANTIATE_TEST_SUITE_P(Linear, AnyShape,
                         testing::Values(Shape{9, 1, 0}, Shape{20, 7, 0.9}, Shape{6, 11, 0.5},
                                         Shape{31, 150, 0.9}, Shape{30, 30, 0.5},
                                         Shape{9001, 37, 0.9}, Shape{9001, 37, 0.999999}));

TEST_P(AnyShape, RidgeSolvesTheNormalEquations) {
  const auto [n, p, correlation] = GetParam();
  const Matrix x =
      (collinear(n, p, correlation, 1) * Vector::LinSpaced(p, 1, 5).asDiagonal()).array() + 3;
  const Vector y = response(x, Family::gaussian, 2);
  const Frame frame = frame_of(x, y);
  EXPECT_LT(gap(column(fit(frame, of_y(Scale::none), {"ridge(k=7)"})),
                normal_equations(x, y, Vector::Constant(p, 7))),
            1e-8);
  Vector penalties = 0.1 * lengths(x).cwiseAbs2();
  EXPECT_LT(gap(column(fit(frame, of_y(), {"ridge(k=0.1)"})), normal_equations(x, y, penalties)),
            1e-9);
  Analysis partly = of_y();
  partly.roles.unpenalized = {"x1"};
  penalties[0] = 0;
  EXPECT_LT(gap(column(fit(frame, partly, {"ridge(k=0.1)"})), normal_equations(x, y, penalties)),
            1e-9);

  Analysis origin = of_y(Scale::none);
  origin.roles.intercept = false;
  const Vector slopes = column(fit(frame, origin, {"ridge(k=7)"}));
  EXPECT_LT(gap(x.transpose() * (y - x * slopes), 7 * slopes), 1e-7);
}

TEST_P(AnyShape, StorageOrderAndThreadsChangeNothing) {
  const auto [n, p, correlation] = GetParam();
  const Matrix x = collinear(n, p, correlation, 3);
  const Frame by_columns = frame_of(x, response(x, Family::gaussian, 4));
  const Matrix rows = x.transpose();
  Frame by_rows = by_columns;
  for (Index j = 0; j < p; ++j)
    by_rows.columns[j] = {
        .name = by_columns.columns[j].name, .values = rows.data() + j, .stride = p};
  Analysis one = of_y();
  one.run.threads = 1;
  Analysis three = of_y();
  three.run.threads = 3;
  EXPECT_EQ(column(fit(by_columns, one)), column(fit(by_rows, three)));
}

TEST_P(AnyShape, TheDefaultFitIgnoresUnits) {
  const auto [n, p, correlation] = GetParam();
  const Matrix x = collinear(n, p, correlation, 5);
  const Vector y = response(x, Family::gaussian, 6);
  const Vector units = Vector::LinSpaced(p, -9, 9).array().exp();
  const Vector scaled = column(fit(frame_of(x * units.asDiagonal(), 1e5 * y), of_y())).tail(p);
  EXPECT_LT(gap(scaled.cwiseProduct(units) / 1e5, column(fit(frame_of(x, y), of_y())).tail(p)),
            1e-7);
}

TEST_P(AnyShape, FrequencyWeightsAreRepeatedRows) {
  const auto [n, p, correlation] = GetParam();
  const Matrix x = collinear(n, p, correlation, 7);
  const Vector y = response(x, Family::gaussian, 8);
  const Vector counts =
      Vector::NullaryExpr(n, [](Index i) { return static_cast<double>((i + 1) % 3); });
  std::vector<Index> repeated;
  for (Index i = 0; i < n; ++i) repeated.insert(repeated.end(), (i + 1) % 3, i);
  Frame weighted = frame_of(x, y);
  add(weighted, "w", counts);
  Analysis analysis = of_y();
  analysis.roles.weights = "w";
  analysis.roles.frequency_weights = true;
  for (const char* method : {"ridge(k=auto)", "ridge(k=loocv)", "ridge(k=cv)"}) {
    const Fit plain = fit(frame_of(x(repeated, Eigen::all), y(repeated)), of_y(), {method});
    EXPECT_LT(gap(column(fit(weighted, analysis, {method})), column(plain)), 1e-6) << method;
  }
}

TEST(Linear, ExactDependenceIsNamed) {
  Matrix x = (normals(12, 4, 9) * 100).array().round() / 10;
  x.col(2) = x.col(0) - 2 * x.col(1) + Vector::Constant(12, 5);
  const Frame frame = frame_of(x, normals(12, 1, 10));
  const Fit ols = fit(frame, of_y(), {"ols"});
  EXPECT_THAT(ols.result.notes[0].message, HasSubstr("x3 = 5 + x1 - 2 x2"));
  EXPECT_TRUE(column(ols).head(4).array().isNaN().all());
  Analysis without = of_y();
  without.roles.drop = {"x3"};
  const Fit reduced = fit(frame, without, {"ols"});
  EXPECT_NEAR(column(ols)[4], column(reduced)[3], 1e-14);
  EXPECT_NEAR(column(ols, "p_value")[4], column(reduced, "p_value")[3], 1e-12);
  EXPECT_TRUE(column(fit(frame, of_y())).allFinite());
}

TEST(Linear, AConstantColumnChangesNothingElse) {
  Frame frame = example("hald");
  const Vector before = column(fit(frame, of_y(), {"ridge(k=hkb)"}));
  add(frame, "same", Vector::Constant(13, 0.1));
  const Fit after = fit(frame, of_y(), {"ridge(k=hkb)"});
  EXPECT_LT(gap(column(after).head(5), before), 1e-13);
  EXPECT_EQ(column(after)[5], 0);
  EXPECT_TRUE(after.result.has_note("constant_column"));
}

TEST(Linear, ALastFactorWithOneLevelChangesNothing) {
  Frame frame = example("hald");
  const Vector before = column(fit(frame, of_y(), {"ols"}));
  frame.columns.push_back(Column::of("remark", std::vector<double>(13, 0), {"checked"}));
  EXPECT_LT(gap(column(fit(frame, of_y(), {"ols"})), before), 1e-13);
}

TEST(Linear, WideDataRefusesWhatDoesNotExist) {
  const Frame frame = frame_of(normals(8, 40, 11), normals(8, 1, 12));
  EXPECT_THAT([&] { fit(frame, of_y(), {"ridge(k=hkb)"}); }, refused("These do work"));
  EXPECT_THAT([&] { fit(frame, of_y(), {"ols"}); }, refused("no unique estimate"));
  EXPECT_TRUE(fit(frame, of_y()).result.has_note("no_intervals"));
}

TEST(Linear, ComponentsAreCounted) {
  EXPECT_THAT([] { fit(example("hald"), of_y(), {"pcr(r=1.5)"}); }, refused("whole number"));
  EXPECT_TRUE(fit(example("hald"), of_y(), {"pcr(r=7)"}).result.has_note("too_many_components"));
}

TEST(Linear, BadValuesAreNamed) {
  EXPECT_THAT([] { fit(frame_of(1e-200 * normals(9, 2, 1), normals(9, 1, 2)), of_y()); },
              refused("too small to square"));
  Matrix x = normals(9, 2, 13);
  x(4, 1) = kInfinity;
  EXPECT_THAT([&] { fit(frame_of(x, x.col(0)), of_y()); }, refused("'x2' is inf in row 5"));
  x(4, 1) = kNaN;
  Frame frame = frame_of(x, normals(9, 1, 14));
  EXPECT_THAT(fit(frame, of_y()).result.notes[0].message, HasSubstr("1 in x2"));
  frame.drop_missing = false;
  EXPECT_THAT([&] { fit(frame, of_y()); }, refused("'x2' is NaN in row 5"));
}

TEST(Linear, RenamingALevelChangesNoPrediction) {
  const Matrix x = normals(30, 2, 15);
  for (const bool intercept : {true, false}) {
    std::vector<std::vector<double>> predictions;
    for (const int turn : {0, 1}) {
      Frame frame = frame_of(x, response(x, Family::gaussian, 16));
      std::vector<double> first(30);
      std::vector<double> second(30);
      for (int i = 0; i < 30; ++i) {
        first[i] = (i * i / 7 + turn) % 4;
        second[i] = (i / 4 + turn) % 3;
      }
      frame.columns.push_back(Column::of("f", first, {"a", "b", "c", "d"}));
      frame.columns.push_back(Column::of("g", second, {"a", "b", "c"}));
      Analysis analysis = of_y();
      analysis.roles.intercept = intercept;
      const Fit fitted = fit(frame, analysis, {.residuals = true});
      predictions.push_back(predict(fitted.model, frame).tables[0].numbers("predictions"));
      EXPECT_LT(gap(vector_of(predictions.back()),
                    vector_of(fitted.result.table("residuals").numbers("fitted"))),
                1e-13);
    }
    EXPECT_LT(gap(vector_of(predictions[0]), vector_of(predictions[1])), 1e-8);
  }
}

TEST(Linear, ManyRowsArePredictedInOrder) {
  Matrix x = normals(140001, 2, 1);
  const Vector y = response(x, Family::gaussian, 2);
  for (const std::string second : {"x2", "lag(x2)"}) {
    const Model model = fit(frame_of(x, y), {.roles = {"y", {"x1", second}}}, {"ols"}).model;
    Matrix terms = with_ones(x);
    if (second != "x2") terms.col(2).tail(140000) = x.col(1).head(140000);
    const Vector got = vector_of(predict(model, frame_of(x, y)).tables[0].numbers("predictions"));
    EXPECT_LT(gap(got.tail(140000), (terms * vector_of(model.coefficients)).tail(140000)), 1e-14);
  }
  const Model model = fit(frame_of(x, y), of_y()).model;
  x(123456, 1) = kInfinity;
  EXPECT_THAT([&] { predict(model, frame_of(x, y)); }, refused("'x2' is inf in row 123457"));
}

TEST(Linear, MeasurementsHeldAsTextAreNotTakenForIdentifiers) {
  Frame frame = frame_of(normals(4, 1, 1), normals(4, 1, 2));
  frame.columns.push_back(Column::of("c", {0, 1, 2, 3}, {"007", "012", "013", "020"}));
  EXPECT_TRUE(fit(frame, of_y()).result.has_note("column_left_out"));
  frame.columns.back().levels = {"0.7", "1.2", "13", "2.5"};
  EXPECT_THAT([&] { fit(frame, of_y()); }, refused("'c' holds numbers as text"));
}

TEST(Linear, PredictionIntervalsMatchR) {
  const Frame hald = example("hald");
  const Table rows = predict(fit(hald, of_y(), {"ols"}).model, hald, {Band::prediction}).tables[0];
  EXPECT_NEAR(rows.numbers("lower")[0], 71.472223007, 1e-7);
  EXPECT_NEAR(rows.numbers("upper")[0], 85.518256156, 1e-7);
}

TEST(Linear, RestrictedRidgeIsOptimalAlongItsRestrictions) {
  const Matrix x = collinear(25, 3, 0.9, 17);
  const Vector y = response(x, Family::gaussian, 18);
  Analysis analysis = of_y(Scale::none);
  analysis.restrictions = {"x1 + x2 = 1"};
  const Vector b = column(fit(frame_of(x, y), analysis, {"ridge(k=2)"}));
  Vector score = with_ones(x).transpose() * (y - with_ones(x) * b);
  score.tail(3) -= 2 * b.tail(3);
  EXPECT_NEAR(b[1] + b[2], 1, 1e-14);
  EXPECT_LT(gap(score, score[1] * Vector{{0, 1, 1, 0}}), 1e-11);
  EXPECT_NEAR(fit(frame_of(x, y), analysis, {"ols"}).result.fact("edf"), 3, 1e-12);
  analysis.restrictions = {"x1 * x2 = 1"};
  EXPECT_THAT([&] { fit(frame_of(x, y), analysis); }, refused("must be linear"));
}

}  // namespace
}  // namespace ridgelab::test
