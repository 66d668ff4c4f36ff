#include <fmt/format.h>

#include <Eigen/Cholesky>

#include "catalogue/method.h"
#include "tables.h"

namespace ridgelab::test {
namespace {

using testing::ElementsAre;

/// Predictors, and beside them responses with little noise and with much.
struct Several {
  Several(Matrix predictors, Index count, unsigned seed)
      : x(std::move(predictors)), y(x * normals(x.cols(), count, seed) / std::sqrt(x.cols())) {
    const Matrix noise = normals(x.rows(), count, seed + 1);
    for (Index j = 0; j < x.cols(); ++j) add(rest, fmt::format("x{}", j + 1), x.col(j));
    for (Index j = 0; j < count; ++j) {
      y.col(j) += 0.1 * static_cast<double>(1 + j % 7) * noise.col(j);
      y.col(j).array() += 100.0 * static_cast<double>(j % 3);
    }
  }

  [[nodiscard]] Fit together(Analysis analysis, const FitOptions& options) const {
    Frame frame = rest;
    for (Index j = 0; j < y.cols(); ++j)
      add(frame, analysis.roles.responses.emplace_back(fmt::format("y{}", j + 1)), y.col(j));
    return fit(frame, analysis, options);
  }

  [[nodiscard]] Fit alone(Index j, Analysis analysis, const std::string& method) const {
    Frame frame = rest;
    add(frame, analysis.roles.response = "y", y.col(j));
    return fit(frame, analysis, FitOptions{method});
  }

  Matrix x, y;
  Frame rest;
};

Vector run_of(const Model& model, Index output) {
  const Index size = std::ssize(model.centers);
  return Vector::Map(&model.coefficients.at(output * size), size);
}

/// Compares every `step`th response with its own fit. `jointly` says that none may have had one.
void expect_own_fits(const Several& data, const Analysis& analysis, const std::string& method,
                     double tolerance, bool jointly = true, Index step = 1) {
  SCOPED_TRACE(method);
  const Fit all =
      data.together(analysis, {.method = method,
                               .intervals = jointly ? Intervals::none : Intervals::unbiased,
                               .detail = Detail::compact});
  const Table& scores = all.result.table("responses");
  for (Index j = 0; j < data.y.cols(); j += step) {
    const Fit own = data.alone(j, analysis, method);
    const Vector slopes = vector_of(own.model.coefficients).tail(data.x.cols());
    EXPECT_LT(gap(run_of(all.model, j), vector_of(own.model.coefficients)), tolerance) << j;
    EXPECT_LE((run_of(all.model, j).tail(slopes.size()) - slopes).norm(),
              tolerance * slopes.norm());
    for (const auto& [name, value] : own.model.parameters) {
      const double found = scores.numbers(name)[j];
      if (found == value) continue;
      // Where a criterion is nearly flat, it fixes k less well than it fixes the fit.
      EXPECT_NEAR(found / value, 1, 50 * tolerance) << name << " of " << j;
    }
    // A fit of coefficients alone has these only if it was made with the others.
    for (const char* name : {"n", "edf", "r_squared"})
      EXPECT_NEAR(scores.numbers(name)[j], own.result.fact(name), 50 * tolerance) << name << j;
  }
}

const std::vector<std::string> kTunedRidges{"ridge(k=auto)", "ridge(k=reml)", "ridge(k=gcv)",
                                            "ridge(k=loocv)", "ridge(k=cv)"};

}  // namespace

TEST(Responses, AGivenKSolvesTheNormalEquations) {
  for (const auto& [rows, cols, count] :
       {std::array<Index, 3>{300, 9, 101}, {30, 70, 3}, {30, 70, 40}}) {
    const Several data(collinear(rows, cols, 0.9, 1), count, 2);
    const Fit all = data.together({}, {"ridge(k=0.3)", Intervals::none});
    EXPECT_EQ(all.model.parameters.at("k"), 0.3);
    for (Index j = 0; j < count; ++j) {
      const Vector penalties = 0.3 * lengths(data.x).cwiseAbs2();
      EXPECT_LT(gap(run_of(all.model, j), normal_equations(data.x, data.y.col(j), penalties)),
                1e-9);
    }
  }
}

TEST(Responses, EveryMethodOfTheCatalogueEqualsItsOwnFit) {
  const Several data(collinear(40, 5, 0.9, 3), 3, 4);
  for (const std::string& method : catalogue::expand_methods({"all"}, {}))
    expect_own_fits(data, {}, method, 1e-7);
}

TEST(Responses, TunedFitsEqualTheirOwn) {
  for (unsigned seed = 1; seed <= 3; ++seed) {
    for (const auto& [rows, cols] : {std::pair<Index, Index>{301, 37}, {35, 90}}) {
      const Several data(collinear(rows, cols, 0.8, seed), 10, seed + 10);
      expect_own_fits(data, {}, "ridge(k=0.02)", 1e-9);
      for (const std::string& method : kTunedRidges) expect_own_fits(data, {}, method, 1e-8);
    }
  }
  const Several data(collinear(60, 12, 0.9, 5), 9, 6);
  for (const char* method : {"pcr(r=loocv)", "pcr(r=cv)", "liu(d=loocv)", "aure(k=cv)"})
    expect_own_fits(data, {}, method, 1e-7);
  expect_own_fits(data, {}, "ridge(k=cv1se)", 1e-12, false);
}

TEST(Responses, EveryRoleAndSettingIsAsForOne) {
  Several data(collinear(90, 6, 0.7, 7), 9, 8);
  add_cells(data.rest, "w", [](Index i) { return static_cast<double>(i % 4); });
  add_cells(data.rest, "o", [](Index i) { return 1e3 * std::sin(static_cast<double>(i)); });
  add_cells(data.rest, "g", [](Index i) { return fmt::format("g{}", i * 7 % 15); });
  add_cells(data.rest, "flat", [](Index i) { return i == 5 ? kNaN : 2.0; });
  add_cells(data.rest, "sum", [&](Index i) { return data.x(i, 0) + data.x(i, 1); });
  const std::vector<Analysis> analyses{
      {.roles = {.drop = {"o"}, .weights = "w"}},
      {.roles = {.drop = {"o"}, .weights = "w", .frequency_weights = true}},
      {.roles = {.unpenalized = {"x3"}, .offset = "o"}},
      {.roles = {.drop = {"o", "flat"}, .intercept = false}},
      {.roles = {.drop = {"o"}, .group = "g"}},
      {.roles = {.drop = {"o"}}, .methods = {.scale = Scale::sd, .scale_y = true}, .sigma2 = 0.2}};
  for (const Analysis& analysis : analyses) {
    SCOPED_TRACE(&analysis - analyses.data());
    for (const char* method : {"ridge(k=0.1)", "ridge(k=hkb)"})
      expect_own_fits(data, analysis, method, 1e-8);
    for (const std::string& method : kTunedRidges) expect_own_fits(data, analysis, method, 1e-6);
  }
  // Each held-out group has an effect of its own, so these folds are not shared.
  expect_own_fits(data, {.roles = {.drop = {"o"}, .factors = {"g"}, .group = "g"}}, "ridge(k=cv)",
                  1e-12, false);
}

TEST(Responses, DigitsSurviveBadConditioningAndExactFits) {
  Matrix x = collinear(200, 8, 0.5, 9);
  x.col(7) = x.col(6) + 1e-6 * x.col(7);
  Several data(x, 100, 10);
  expect_own_fits(data, {}, "ols", 1e-8, true, 11);
  expect_own_fits(data, {}, "ridge(k=loocv)", 1e-6, true, 11);
  data = Several(collinear(200, 8, 0.5, 9), 2, 10);
  data.y.col(0) = data.x.rowwise().sum() + 1e-7 * data.y.col(1);
  expect_own_fits(data, {}, "ridge(k=hkb)", 1e-7);
}

TEST(Responses, ThreadsChangeNoBit) {
  for (const auto& [rows, count] : {std::pair<Index, Index>{40, 1500}, {5000, 5}, {2100, 40}}) {
    const Several data(collinear(rows, 6, 0.9, 11), count, 12);
    for (const char* method : {"ridge(k=auto)", "ridge(k=loocv)"}) {
      const FitOptions options{method, Intervals::none};
      EXPECT_EQ(data.together({.run = {.threads = 1}}, options).model.coefficients,
                data.together({.run = {.threads = 3}}, options).model.coefficients);
      expect_own_fits(data, {}, method, 1e-6, true, count - 1);
    }
  }
}

TEST(Responses, ASharedKHasTheLeastErrorInAll) {
  const Several data(collinear(25, 4, 0.9, 13), 11, 14);
  const Matrix full = with_ones(data.x);
  const auto by_refitting = [&](double k) {
    double total = 0;
    for (Index i = 0; i < full.rows(); ++i) {
      Matrix cross = gram(full) - full.row(i).transpose() * full.row(i);
      cross.diagonal().tail(4).array() += k;
      const Matrix moments =
          product(full.transpose(), data.y) - full.row(i).transpose() * data.y.row(i);
      total += (full.row(i) * cross.llt().solve(moments) - data.y.row(i)).squaredNorm();
    }
    return total;
  };
  const Analysis unscaled{.methods = {.scale = Scale::none}};
  const Fit compact = data.together(
      unscaled, {.method = "ridge(k=loocv)", .intervals = Intervals::none, .shared = true});
  const double k = compact.model.parameters.at("k");
  EXPECT_LT(by_refitting(k), std::min(by_refitting(0.999 * k), by_refitting(1.001 * k)));
  EXPECT_NEAR(25 * vector_of(compact.result.table("responses").numbers("loocv")).sum(),
              by_refitting(k), 1e-7);
  const Fit whole = data.together(unscaled, {.method = "ridge(k=loocv)", .shared = true});
  EXPECT_LT(gap(column(whole), vector_of(compact.model.coefficients)), 1e-10);
  EXPECT_EQ(whole.model.method, "ridge(k=loocv)");

  Several twins(data.x, 2, 14);
  twins.y.col(1) = -3 * twins.y.col(0);
  for (const std::string& method : kTunedRidges) {
    EXPECT_NEAR(twins.together({}, {.method = method, .shared = true}).model.parameters.at("k") /
                    twins.alone(0, {}, method).model.parameters.at("k"),
                1, 1e-6);
  }
  EXPECT_THAT([&] { return data.together({}, {.method = "ridge(k=hkb)", .shared = true}); },
              refused("'hkb' is a rule"));
}

TEST(Responses, ThoseThatCannotShareHaveTheirOwnFits) {
  Several data(collinear(50, 4, 0.8, 15), 3, 16);
  data.y(7, 1) = kNaN;
  expect_own_fits(data, {}, "ridge(k=auto)", 1e-7, false);
  const Fit all = data.together({}, {.detail = Detail::compact});
  EXPECT_THAT(all.result.table("responses").numbers("n"), ElementsAre(50, 49, 50));
  EXPECT_THAT(messages_of(all.result),
              ElementsAre("y2: Dropped 1 of 50 rows for missing values: 1 in y2."));
  EXPECT_THAT([&] { return data.together({}, {.shared = true}); }, refused("'y2' lacks some"));
  expect_own_fits(data, {.restrictions = {"x1 + x2 = 1"}}, "ridge(k=0.1)", 1e-12, false);

  Several lone = data;
  add_cells(lone.rest, "f", [](Index i) { return i == 7 ? "c" : i % 2 == 0 ? "a" : "b"; });
  EXPECT_THAT([&] { return lone.together({}, {}); }, refused("different levels of 'f'"));
  data.rest.drop_missing = false;
  EXPECT_THAT([&] { return data.together({}, {.detail = Detail::scores}); },
              refused("column 'y2' is NaN in row 8"));

  for (Index j = 0; j < 3; ++j) data.y.col(j) = response(data.x, Family::poisson, j);
  const Fit counts = data.together({.family = Family::poisson}, {});
  for (Index j = 0; j < 3; ++j) {
    EXPECT_EQ(run_of(counts.model, j),
              column(data.alone(j, {.family = Family::poisson}, "ridge(k=auto)")));
  }
}

TEST(Responses, AFewGetWholeTablesAndManyARowEach) {
  const Several few(collinear(40, 2, 0.8, 17), 2, 18);
  const Fit all = few.together({}, {.residuals = true});
  EXPECT_THAT(all.result.tables[0].texts("response"),
              ElementsAre("y1", "y1", "y1", "y2", "y2", "y2"));
  EXPECT_EQ(Vector(column(all, "conf_low").tail(3)),
            column(few.alone(1, {}, "ridge(k=auto)"), "conf_low"));
  EXPECT_EQ(all.result.table("residuals").rows(), 80);

  const Several many(few.x, 21, 18);
  const Fit compact = many.together({}, {});
  EXPECT_THAT(compact.result.tables, ElementsAre(testing::Field(&Table::name, "responses")));
  const Fit scores = many.together({}, {.detail = Detail::scores});
  EXPECT_EQ(scores.result.tables[0].numbers("gcv"), compact.result.tables[0].numbers("gcv"));
  EXPECT_THAT([&] { return predict(scores.model, many.rest); }, refused("scores alone"));
  EXPECT_LT(gap(vector_of(predict(compact.model, many.rest).tables[0].numbers("y21")),
                with_ones(many.x) * run_of(compact.model, 20)),
            1e-14);
}

TEST(Responses, AreNeverPredictorsOfEachOther) {
  const Frame hald = example("hald");
  const auto fitted = [&](std::vector<std::string> responses, std::vector<std::string> predictors) {
    return fit(
        hald,
        Analysis{.roles = {.predictors = std::move(predictors), .responses = std::move(responses)}},
        FitOptions{.detail = Detail::compact});
  };
  EXPECT_THAT(fitted({"log(y)", "x4"}, {}).model.coefficient_names(),
              ElementsAre("(Intercept)", "x1", "x2", "x3"));
  EXPECT_THAT([&] { return fitted({"y", "x4"}, {"x1", "x4"}); }, refused("'x4' is both"));
  EXPECT_THAT([&] { return fitted({"y", "Y"}, {}); }, refused("'y' is given twice"));
  EXPECT_THAT([&] { return fitted({"y", "x44"}, {}); }, refused("'x44'"));
}

}  // namespace ridgelab::test
