#include "data.h"
#include "estimate/fitter.h"

namespace ridgelab::test {
namespace {

struct DataShape {
  Index rows, cols;
  double correlation;
};

/// Columns of very different sizes and means. Some seeds add weights, an unpenalised column, a
/// factor, or a constant and a repeated column, or leave out the intercept.
std::pair<Frame, Analysis> awkward_problem(const DataShape& shape, Family family, unsigned seed) {
  Matrix x = collinear(shape.rows, shape.cols, shape.correlation, seed);
  const bool positive = family == from_name<Family>("gamma");
  const Vector y = positive ? Vector(response(0.5 * x, Family::gaussian, seed).array().exp())
                            : response(0.5 * x, family, seed);
  x.col(1) = 1e3 * x.col(1).array() + 1e5;
  x.col(2) *= 1e-3;
  if (seed % 4 == 1) x.rightCols(2) << x.col(0), Vector::Constant(shape.rows, 7);
  Frame frame = frame_of(x, y);
  Analysis analysis = of_y(std::array{Scale::unit, Scale::none, Scale::sd}[seed % 3], family);
  analysis.roles.intercept = seed % 7 != 0;
  if (seed % 5 == 2) analysis.roles.unpenalized = {"x1"};
  if (seed % 2 == 0) {
    add(frame, "w", 1 + normals(shape.rows, 1, seed + 1).array().abs().floor());
    analysis.roles.weights = "w";
  }
  if (seed % 4 == 3) {
    add(frame, "f",
        Vector::NullaryExpr(shape.rows, [](Index i) { return static_cast<double>(i % 19); }));
    analysis.roles.factors = {"f"};
  }
  return {frame, analysis};
}

TEST(CoefficientsAlone, AreThoseOfTheWholeFitToEightDigits) {
  unsigned seed = 0;
  for (const DataShape& shape : {DataShape{40, 5, 0.9}, DataShape{600, 30, 0.99},
                                 DataShape{300, 8, 1 - 1e-9}, DataShape{45, 90, 0.5}}) {
    for (const Family family :
         {Family::gaussian, Family::binomial, Family::poisson, from_name<Family>("gamma")}) {
      for (const char* method :
           {"ridge(k=1e-3)", "ridge(k=0.3)", "ridge(k=50)", "ridge(k=1e9)", "ridge(k=auto)"}) {
        const auto [frame, analysis] = awkward_problem(shape, family, ++seed);
        const Fit whole = fit(frame, analysis, {method});
        const Fit alone = fit(frame, analysis, {method, Intervals::none});
        // Each slope counts by how far it moves the predictions.
        const auto slopes = [&](const Fit& of) {
          return Vector(
              column(of, "standardized").unaryExpr([](double b) { return std::isnan(b) ? 0 : b; }));
        };
        // One column's mean is 100 times its spread, so the intercept at 0 has two digits fewer
        // than the slopes by either route. It is checked where the data lie, in the fitted values.
        const auto fitted = [&, &frame = frame](const Fit& of) {
          return vector_of(
              predict(of.model, frame, {.link = true}).tables[0].numbers("predictions"));
        };
        const Index count = column(whole).size() - (analysis.roles.intercept ? 1 : 0);
        EXPECT_LT(gap(column(alone).tail(count), column(whole).tail(count)), 1e-8)
            << method << " with seed " << seed;
        EXPECT_LT(gap(fitted(alone), fitted(whole)), 1e-8) << method << " with seed " << seed;
        EXPECT_LT(gap(slopes(alone), slopes(whole)), 1e-8) << method << " with seed " << seed;
        EXPECT_EQ(alone.model.parameters, whole.model.parameters);
      }
    }
  }
}

TEST(CoefficientsAlone, AgreeOnRowsEnoughToStartFromAFewOfThem) {
  const Matrix x = collinear(70000, 15, 0.9, 1);
  for (const Family family : {Family::binomial, Family::poisson}) {
    const Frame frame = frame_of(x, response(0.5 * x, family, 2));
    const Analysis analysis = of_y(Scale::none, family);
    EXPECT_LT(gap(column(fit(frame, analysis, {"ridge(k=100)", Intervals::none})),
                  column(fit(frame, analysis, {"ridge(k=100)"}))),
              1e-9);
  }
}

TEST(CoefficientsAlone, NeedNoEigenvectorsAtAGivenK) {
  for (const Index cols : {6, 80}) {
    for (const Family family : {Family::gaussian, Family::binomial, Family::poisson}) {
      const Matrix x = collinear(50, cols, 0.9, 3);
      const Frame frame = frame_of(x, response(0.5 * x, family, 4));
      const Analysis analysis = of_y(Scale::unit, family);
      const Dataset dataset(frame, analysis);
      Sample sample(dataset.design(), {}, analysis);
      const Restrictions none({}, dataset);
      Fitter(sample, {}, none).fit_coefficients(catalogue::parse_method("ridge(k=0.1)", {}));
      EXPECT_FALSE(sample.decomposer().linear()->decomposed()) << cols;
    }
  }
}

TEST(CoefficientsAlone, KeepEveryDigitOfLeastSquares) {
  Analysis analysis = of_y();
  const Frame longley = example("longley");
  analysis.roles.response = longley.columns.front().name;
  EXPECT_EQ(column(fit(longley, analysis, {"ols", Intervals::none})),
            column(fit(longley, analysis, {"ols"})));
}

TEST(CoefficientsAlone, LeaveOutWhatTheyDidNotCompute) {
  const Frame hald = example("hald");
  const Fit given = fit(hald, of_y(), {"ridge(k=0.1)", Intervals::none});
  EXPECT_TRUE(column(given, "std_error").array().isNaN().all());
  EXPECT_TRUE(given.model.interval_factor.empty());
  EXPECT_EQ(given.result.facts.find("edf"), nullptr);
  EXPECT_NE(fit(hald, of_y(), {.intervals = Intervals::none}).result.facts.find("edf"), nullptr);
  EXPECT_THAT([&] { fit(hald, of_y(), {.intervals = Intervals::none, .covariance = true}); },
              refused("coefficients alone"));
}

}  // namespace
}  // namespace ridgelab::test
