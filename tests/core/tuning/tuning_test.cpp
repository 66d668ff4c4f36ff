#include <fmt/format.h>

#include <cmath>

#include "data.h"
#include "tuning/choose.h"
#include "tuning/folds.h"

namespace ridgelab::test {
namespace {

double on_path(const Frame& frame, const Analysis& analysis, const std::string& criterion,
               double value, const std::string& method = "ridge") {
  return path(frame, analysis, {method, {value}}).table("criteria").numbers(criterion)[0];
}

std::vector<Index> rows_where(Index n, const std::function<bool(Index)>& test) {
  std::vector<Index> rows;
  for (Index i = 0; i < n; ++i) {
    if (test(i)) rows.push_back(i);
  }
  return rows;
}

TEST(Search, FindsTheLowerOfTwoBasinsThatNearlyTie) {
  for (int step = 0; step < 40; ++step) {
    const double lower = -3 + 0.05 * step;
    const Objective two_basins = [&](const Matrix& k) -> Vector {
      const Eigen::ArrayXd t = k.row(0).array().log();
      return -(-(t - lower).square() / 2).exp() - 0.999 * (-(t - 7).square() / 2).exp();
    };
    EXPECT_NEAR(std::log(minimize(two_basins, {{formula::Domain::positive, 1e-3, 1e5}})[0]), lower,
                1e-6);
  }
}

TEST(Tuning, LeaveOneOutEqualsRefitting) {
  for (const auto& [n, p] : {std::pair{23, 4}, std::pair{12, 40}, std::pair{7, 6}}) {
    const Matrix x = collinear(n, p, 0.9, 1);
    const Vector y = response(x, Family::gaussian, 2);
    double squares = 0;
    for (Index out = 0; out < n; ++out) {
      const std::vector<Index> rest = rows_where(n, [&](Index i) { return i != out; });
      const Vector b =
          normal_equations(x(rest, Eigen::all), y(rest), 0.03 * lengths(x).cwiseAbs2());
      squares += std::pow(y[out] - with_ones(x).row(out).dot(b), 2);
    }
    EXPECT_NEAR(on_path(frame_of(x, y), of_y(), "loocv", 0.03), squares / n, 1e-10);
  }
}

TEST(Tuning, KFoldEqualsRefitting) {
  for (const Family family : {Family::gaussian, Family::binomial, Family::poisson}) {
    for (const auto& [n, p] : {std::pair{50, 4}, std::pair{24, 40}, std::pair{9000, 30}}) {
      const Matrix x = collinear(n, p, 0.9, 3);
      const Vector y = response(x, family, 4);
      const auto fold_of = [](Index i) { return i * i / 3 % 4; };
      double deviance = 0;
      for (Index fold = 0; fold < 4; ++fold) {
        const std::vector<Index> rest = rows_where(n, [&](Index i) { return fold_of(i) != fold; });
        const Vector b = column(
            fit(frame_of(x(rest, Eigen::all), y(rest)), of_y({}, family), {"ridge(k=0.02)"}));
        const Vector eta = with_ones(x) * b;
        for (const Index i : rows_where(n, [&](Index row) { return fold_of(row) == fold; })) {
          const double e = eta[i];
          deviance += family == Family::gaussian ? std::pow(y[i] - e, 2)
                      : family == Family::binomial
                          ? 2 * (std::log1p(std::exp(e)) - y[i] * e)
                          : 2 * (std::exp(e) - y[i] + (y[i] > 0 ? y[i] * (std::log(y[i]) - e) : 0));
        }
      }
      Frame frame = frame_of(x, y);
      add(frame, "fold",
          Vector::NullaryExpr(n, [&](Index i) { return static_cast<double>(fold_of(i)); }));
      Analysis analysis = of_y({}, family);
      analysis.folds.given = "fold";
      EXPECT_NEAR(on_path(frame, analysis, "cv", 0.02) * n / deviance, 1,
                  family == Family::gaussian ? 1e-10 : 1e-7)
          << n;
    }
  }
}

TEST(Tuning, TheChosenValueIsLowerThanAnyOnThePath) {
  for (const Family family : {Family::gaussian, Family::binomial, Family::poisson}) {
    const Matrix x = collinear(90, 6, 0.9, 5);
    const Frame frame = frame_of(x, response(x, family, 6));
    const Analysis analysis = of_y({}, family);
    for (const std::string estimator : {"ridge", "liu", "pcr"}) {
      const Table curve = path(frame, analysis, {estimator}).table("criteria");
      for (const char* criterion : {"loocv", "cv", "gcv", "cp", "min_mse"}) {
        const double chosen = fit(frame, analysis, {fmt::format("{}({})", estimator, criterion)})
                                  .model.parameters.begin()
                                  ->second;
        EXPECT_LE(on_path(frame, analysis, criterion, chosen, estimator),
                  vector_of(curve.numbers(criterion)).minCoeff() + 1e-7)
            << name_of(family) << estimator << criterion;
      }
    }
  }
}

TEST(Tuning, TheOneStandardErrorRuleReachesItsCeiling) {
  const Matrix x = collinear(200, 6, 0.5, 7);
  const Frame frame = frame_of(x, response(x, Family::gaussian, 8));
  const double best = fit(frame, of_y(), {"ridge(k=cv)"}).model.parameters["k"];
  const double cautious = fit(frame, of_y(), {"ridge(k=cv1se)"}).model.parameters["k"];
  EXPECT_GT(cautious, best);
  EXPECT_NEAR(on_path(frame, of_y(), "cv", cautious),
              on_path(frame, of_y(), "cv", best) + on_path(frame, of_y(), "cv_se", best), 1e-7);
}

TEST(Tuning, TwoParametersAreChosenTogether) {
  const Frame hald = example("hald");
  for (const char* criterion : {"gcv", "cv"}) {
    auto both =
        fit(hald, of_y(), {fmt::format("ridge_pca(k={0}, r={0})", criterion)}).model.parameters;
    const double least =
        on_path(hald, of_y(), criterion, both["k"], fmt::format("ridge_pca(r={})", both["r"]));
    for (int r = 1; r <= 4; ++r) {
      const Table curve = path(hald, of_y(), {fmt::format("ridge_pca(r={})", r)}).table("criteria");
      EXPECT_LE(least, vector_of(curve.numbers(criterion)).minCoeff());
    }
  }
}

TEST(Tuning, ZeroAndInfinityAreAnswers) {
  const Matrix x = normals(30, 3, 9);
  EXPECT_EQ(fit(frame_of(x, x.rowwise().sum()), of_y(), {"ridge(k=reml)"}).model.parameters["k"],
            0);
  const Vector noise = normals(30, 1, 10);
  const Vector unrelated = noise - with_ones(x) * normal_equations(x, noise, Vector::Zero(3));
  const Fit flat = fit(frame_of(x, unrelated), of_y(), {"ridge(k=gcv)"});
  EXPECT_EQ(flat.model.parameters.at("k"), kInfinity);
  EXPECT_TRUE(column(flat).tail(3).isZero(0));
}

TEST(Folds, AreStratifiedGroupedOrForward) {
  Vector y = Vector::Zero(100);
  y.head(20).setOnes();
  Frame frame = frame_of(normals(100, 2, 11), y);
  add(frame, "g", Vector::LinSpaced(100, 0, 24.9).array().floor());
  Analysis analysis = of_y({}, Family::binomial);
  const auto split = [&] {
    const Dataset dataset(frame, analysis);
    return splitter_for(dataset, analysis)(dataset.design())[0].split;
  };
  const Split stratified = split();
  for (int fold = 0; fold < 10; ++fold) EXPECT_EQ(y(stratified.held_out(fold)).sum(), 2);
  analysis.roles.group = "g";
  const Split grouped = split();
  for (int i = 0; i < 100; ++i) EXPECT_EQ(grouped.labels[i], grouped.labels[i / 4 * 4]);
  analysis.roles.group = "";
  analysis.roles.time = "g";
  const Split forward = split();
  for (int fold = 1; fold < forward.count; ++fold)
    EXPECT_LT(forward.training(fold).back(), forward.held_out(fold).front());
  EXPECT_THAT([&] { fit(frame, analysis, {"ridge(k=cv)"}); }, refused("only one class"));
}

}  // namespace
}  // namespace ridgelab::test
