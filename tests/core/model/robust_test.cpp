#include <fmt/format.h>

#include "ridgelab/compare.h"
#include "ridgelab/diagnose.h"
#include "tables.h"

namespace ridgelab::test {
namespace {

struct Tainted {
  /// The first `bad` rows have this much added to y, and `leverage` added to x1.
  Tainted(Index n, Index p, Index bad, unsigned seed, double shift = 15, double leverage = 0)
      : x(collinear(n, p, 0.9, seed)), y(response(x, Family::gaussian, seed + 1000)) {
    y.head(bad).array() += shift;
    x.col(0).head(bad).array() -= leverage;
  }
  [[nodiscard]] Frame frame() const { return frame_of(x, y); }
  [[nodiscard]] Vector fit_without(Index bad) const {
    return normal_equations(x.bottomRows(x.rows() - bad), y.tail(x.rows() - bad),
                            Vector::Zero(x.cols()));
  }

  Matrix x;
  Vector y;
};

Fit robust_fit(const Frame& data, const std::string& method, const Analysis& analysis = of_y()) {
  return fit(data, analysis, FitOptions{.method = method, .residuals = true});
}

Vector residual_column(const Fit& found, const std::string& name) {
  return vector_of(found.result.table("residuals").numbers(name));
}

double robust_scale(const Fit& found) { return found.result.facts.numbers("robust_scale")[0]; }

double robust_weight(const std::string& method, double u) {
  if (method == "huber") return std::min(1.0, 1.345 / std::abs(u));
  return std::pow(std::max(0.0, 1 - std::pow(u / 4.685061, 2)), 2);
}

const std::array<std::string, 2> kRobustMethods{"huber", "robust"};

// The values are those of MASS's rlm and robustbase's lmrob.
TEST(Robust, AgreesWithROnStackLoss) {
  const Analysis analysis{.roles = {.response = "loss"}};
  const Fit huber = robust_fit(example("stackloss"), "huber", analysis);
  EXPECT_LT(gap(column(huber), Vector{{-41.0264854, 0.8293858, 0.9260594, -0.1278463}}), 1e-8);
  const Fit mm = robust_fit(example("stackloss"), "robust", analysis);
  EXPECT_LT(gap(column(mm), Vector{{-41.5246155, 0.9388454, 0.5795531, -0.1129218}}), 1e-6);
  EXPECT_NEAR(robust_scale(mm), 1.912354, 1e-5);
  EXPECT_THAT(messages_of(mm.result), testing::Contains(testing::EndsWith(": row 21.")));
}

TEST(Robust, SolvesItsEstimatingEquations) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    const Index n = 21 + 10 * seed * seed;
    const Tainted data(n, 1 + seed % 7, n / 8, seed);
    for (const std::string& method : kRobustMethods) {
      const Fit found = robust_fit(data.frame(), method);
      const Vector u = (data.y - with_ones(data.x) * column(found)) / robust_scale(found);
      const Vector w = u.unaryExpr([&](double one) { return robust_weight(method, one); });
      EXPECT_LT(gap(residual_column(found, "weight"), w), 1e-7) << method << seed;
      EXPECT_LT((with_ones(data.x).transpose() * w.cwiseProduct(u)).norm() / n, 1e-8);
      if (method != "huber") continue;
      Vector sizes = u.cwiseAbs();
      std::sort(sizes.begin(), sizes.end());
      EXPECT_NEAR(sizes[n / 2], 0.6745, 1e-7) << seed;
    }
  }
}

TEST(Robust, HuberSettlesInFewRows) {
  for (unsigned seed = 1; seed <= 2000; ++seed) {
    const Tainted data(11 + 2 * (seed % 3), 3, seed % 2, seed);
    const Fit found = robust_fit(data.frame(), "huber");
    Vector sizes = residual_column(found, "residual").cwiseAbs();
    std::sort(sizes.begin(), sizes.end());
    EXPECT_NEAR(sizes[sizes.size() / 2] / robust_scale(found), 0.6745, 1e-5) << seed;
  }
}

TEST(Robust, IsEquivariant) {
  const Tainted data(80, 3, 12, 2);
  const Matrix mix = 100 * normals(3, 3, 5);
  const Vector added{{2, -30, 0.5}};
  for (const std::string& method : kRobustMethods) {
    const Fit plain = robust_fit(data.frame(), method);
    const Fit moved = robust_fit(frame_of(data.x * mix, 1e6 * (data.x * added - data.y)), method);
    EXPECT_LT(gap(mix * column(moved).tail(3) / 1e6, added - column(plain).tail(3)), 1e-8);
    EXPECT_LT(gap(residual_column(moved, "weight"), residual_column(plain, "weight")), 1e-6)
        << method;
  }
}

TEST(Robust, DoesNotBreakDown) {
  for (const Index n : {100, 3000}) {
    for (const double size : {5e3, 1e10}) {
      const Tainted far(n, 3, 2 * n / 5, 3, size, size / 100);
      const Fit found = robust_fit(far.frame(), "robust");
      EXPECT_LT(gap(column(found), far.fit_without(2 * n / 5)), 0.1) << n << " " << size;
      EXPECT_TRUE(residual_column(found, "weight").head(2 * n / 5).isZero(0));
    }
    // Beyond its bend, Huber's loss takes no notice of how far a response lies.
    EXPECT_LT(gap(column(robust_fit(Tainted(n, 3, n / 10, 3, 1e9).frame(), "huber")),
                  column(robust_fit(Tainted(n, 3, n / 10, 3, 50).frame(), "huber"))),
              1e-6);
  }
}

TEST(Robust, RejectsFillValues) {
  Tainted data(80, 2, 1, 14, 1e3);
  for (const std::string& method : kRobustMethods) {
    Vector filled = data.y;
    filled[0] = 9.97e36;
    EXPECT_LT(gap(column(robust_fit(frame_of(data.x, filled), method)),
                  column(robust_fit(data.frame(), method))),
              1e-6)
        << method;
  }
  const Vector wanted = column(robust_fit(data.frame(), "robust"));
  data.x.row(0).setConstant(999999999);
  EXPECT_LT(gap(column(robust_fit(data.frame(), "robust")), wanted), 1e-5);
}

TEST(Robust, GivesTheSameDigitsOnAnyThreads) {
  const Frame data = Tainted(12000, 12, 1500, 4).frame();
  for (const std::string& method : kRobustMethods) {
    Analysis analysis = of_y();
    analysis.run.threads = 1;
    const Fit alone = fit(data, analysis, {method});
    analysis.run.threads = 3;
    EXPECT_EQ(column(fit(data, analysis, {method}), "conf_low"), column(alone, "conf_low"));
  }
}

TEST(Robust, FiltersActOnTheReweightedRows) {
  const Tainted data(60, 4, 8, 5);
  for (const std::string& base : kRobustMethods) {
    const Fit unshrunk = robust_fit(data.frame(), base);
    const Vector roots = residual_column(unshrunk, "weight").cwiseSqrt();
    const Matrix rows = roots.asDiagonal() * with_ones(data.x);
    Matrix cross = gram(rows);
    cross.diagonal().tail(4).array() += 3;
    EXPECT_LT(gap(column(fit(data.frame(), of_y(Scale::none), {"ridge(k=3, base=" + base + ")"})),
                  cross.partialPivLu().solve(rows.transpose() * roots.cwiseProduct(data.y))),
              1e-10);
    const double s2 = std::pow(unshrunk.result.facts.numbers("sigma")[0], 2);
    const Fit hkb = fit(data.frame(), of_y(Scale::none), {"ridge(k=hkb, base=" + base + ")"});
    EXPECT_NEAR(hkb.model.parameters.at("k") * column(unshrunk).tail(4).squaredNorm(), 4 * s2,
                1e-9);
    const Fit bare = fit(data.frame(), of_y(), FitOptions{base, Intervals::none});
    EXPECT_EQ(column(bare), column(unshrunk));
  }
}

TEST(Robust, TuningIgnoresTheSizeOfOutliers) {
  for (const std::string& base : kRobustMethods) {
    for (const std::string rule : {"auto", "gcv", "cp", "loocv", "cv", "cv1se"}) {
      // The standard error across folds does depend on a fold's total loss.
      if (rule == "cv1se" && base == "huber") continue;
      const std::string method = fmt::format("ridge(k={}, base={})", rule, base);
      const auto k_at = [&](double shift) {
        return fit(Tainted(100, 4, 8, 6, shift).frame(), of_y(), {method}).model.parameters.at("k");
      };
      EXPECT_NEAR(k_at(1e5) / k_at(1e3), 1, 0.02) << method;
    }
  }
}

TEST(Robust, SandwichHasTheBreadOfTheMEstimate) {
  const Tainted data(200, 3, 20, 7);
  const Matrix x = with_ones(data.x);
  const Fit found = robust_fit(data.frame(), "huber");
  const Eigen::ArrayXd w = residual_column(found, "weight");
  const Eigen::ArrayXd psi = w * residual_column(found, "residual").array();
  const Matrix bread = gram((w == 1).cast<double>().matrix().asDiagonal() * x).inverse();
  const Vector deleted = psi / (1 - residual_column(found, "leverage").array());
  EXPECT_LT(gap(column(found, "std_error"),
                (deleted.asDiagonal() * x * bread).colwise().norm().transpose()),
            1e-8);
}

TEST(Robust, FrequencyWeightsAreRepeatedRows) {
  Frame counted = Tainted(50, 3, 6, 8).frame();
  add_cells(counted, "g", [](Index i) { return static_cast<double>(i % 13); });
  std::vector<Index> repeats;
  for (Index i = 0; i < 50; ++i) repeats.insert(repeats.end(), 1 + i % 3, i);
  const Frame repeated = rows_of(counted, repeats);
  add_cells(counted, "count", [](Index i) { return static_cast<double>(1 + i % 3); });
  for (const std::string group : {"none", "g"}) {
    Analysis plain{.roles = {.response = "y", .predictors = {"x1", "x2", "x3"}}};
    plain.roles.group = group;
    Analysis weighted = plain;
    weighted.roles.weights = "count";
    weighted.roles.frequency_weights = true;
    for (const std::string method : {"huber", "robust", "ridge(k=loocv, base=robust)",
                                     "ridge(k=cv, base=huber)", "liu(base=robust)"}) {
      const Fit ours = fit(counted, weighted, {method});
      const Fit theirs = fit(repeated, plain, {method});
      for (const std::string name : {"estimate", "std_error"})
        EXPECT_LT(gap(column(ours, name), column(theirs, name)), 1e-5) << method << name << group;
    }
  }
}

TEST(Robust, PrecisionWeightsScaleTheRows) {
  const Tainted data(70, 2, 9, 9);
  const Vector roots = normals(70, 1, 1).array().exp();
  Frame frame = data.frame();
  add(frame, "w", roots.cwiseAbs2());
  Analysis weighted = of_y();
  weighted.roles.weights = "w";
  Analysis origin = of_y();
  origin.roles.intercept = false;
  const Frame scaled = frame_of(roots.asDiagonal() * with_ones(data.x), roots.cwiseProduct(data.y));
  for (const std::string& method : kRobustMethods) {
    for (const std::string name : {"estimate", "std_error"}) {
      EXPECT_LT(gap(column(fit(frame, weighted, {method}), name),
                    column(fit(scaled, origin, {method}), name)),
                1e-6);
    }
  }
}

TEST(Robust, FitsRareLevels) {
  for (const Index n : {120, 6000}) {
    Tainted data(n, 2, n / 10, 10);
    // The last level has two rows, which are far apart; each of the others has one outlier in ten.
    data.y.tail(2) += Vector{{100, -100}};
    Frame frame = data.frame();
    const Index levels = n / 300 + 3;
    add_cells(frame, "f", [&](Index i) { return i < n - 2 ? std::to_string(i % levels) : "rare"; });
    const Fit found = robust_fit(frame, "robust");
    const Vector weights = residual_column(found, "weight");
    EXPECT_TRUE(weights.head(n / 10).isZero(0)) << n;
    EXPECT_NEAR(weights.tail(2).sum(), 1, 1e-9) << n;
    EXPECT_TRUE(column(found, "conf_low").allFinite()) << n;
    EXPECT_TRUE(column(robust_fit(frame, "huber"), "conf_low").allFinite()) << n;
  }
}

TEST(Robust, FindsAnExactFitOfMostRows) {
  Tainted data(40, 2, 0, 11);
  const Vector truth{{1, 2, -3}};
  data.y = with_ones(data.x) * truth;
  data.y.head(4) += Vector{{5, -9, 7, 3}};
  for (const std::string method : {"huber", "robust", "ridge(base=robust)"}) {
    const Fit found = robust_fit(data.frame(), method);
    EXPECT_LT(gap(column(found), truth), 1e-9) << method;
    EXPECT_EQ(robust_scale(found), 0);
    EXPECT_TRUE(found.result.has_note("zero_scale"));
    EXPECT_THAT(messages_of(found.result), testing::Contains(testing::HasSubstr(": rows 1 to 4.")));
  }
}

TEST(Robust, IsNotMovedByAnExactDependence) {
  const Tainted data(60, 3, 7, 12);
  Frame frame = data.frame();
  add(frame, "sum", data.x.col(0) + data.x.col(1));
  for (const std::string& method : kRobustMethods) {
    const Fit found = robust_fit(frame, method);
    EXPECT_LT(gap(residual_column(found, "fitted"),
                  residual_column(robust_fit(data.frame(), method), "fitted")),
              1e-7);
    EXPECT_TRUE(found.result.has_note("not_identified"));
  }
}

TEST(Robust, SaysWhyThereIsNoFit) {
  const auto lacking = testing::ThrowsMessage<NoEstimate>(testing::HasSubstr("twice as many rows"));
  EXPECT_THAT([] { robust_fit(Tainted(15, 7, 0, 1).frame(), "huber"); }, lacking);
  EXPECT_THAT([] { robust_fit(Tainted(20, 40, 0, 1).frame(), "ridge(base=robust)"); }, lacking);
  const Frame data = Tainted(30, 2, 0, 1).frame();
  EXPECT_THAT([&] { robust_fit(data, "liu(base=huber)", of_y({}, Family::poisson)); },
              refused("huber is for the linear model"));
  EXPECT_THAT(needs_all_rows(data, of_y(), {"robust"}), testing::HasSubstr("robust"));
}

TEST(Robust, IsComparedOnUnweightedRows) {
  const Tainted data(90, 3, 10, 13);
  Frame frame = data.frame();
  const CompareOptions options{.methods = {"ols", "robust"}, .test_share = 0};
  const Vector residuals = residual_column(robust_fit(frame, "robust"), "residual");
  EXPECT_NEAR(compare(frame, of_y(), options).table("methods").numbers("train_rmse")[1],
              residuals.norm() / std::sqrt(90), 1e-9);

  // Each training set lacks a level of this unpenalised factor.
  add_cells(frame, "unit", [](Index i) { return "u" + std::to_string(i % 6); });
  Analysis grouped = of_y();
  grouped.roles.group = "unit";
  grouped.roles.unpenalized = {"unit"};
  EXPECT_TRUE(
      vector_of(compare(frame, grouped, options).table("methods").numbers("cv_rmse")).allFinite());
}

Result robust_diagnosis(const Frame& data, const Analysis& analysis = {}) {
  return diagnose(data, analysis, DiagnoseOptions{.robust = true});
}

double first_vif(const Result& result) { return result.table("terms").numbers("vif")[0]; }

TEST(RobustDiagnosis, SeesThroughRowsThatCreateOrHideCollinearity) {
  for (const Index n : {200, 8000}) {
    Matrix created = normals(n, 4, 1);
    created.topRows(2 * n / 5).array() += 30;
    const Matrix clean = collinear(n, 4, 0.99, 2);
    Matrix hidden = clean;
    hidden.topRows(n / 4) = 3 * normals(n / 4, 4, 3);
    const Vector y = normals(n, 1, 4);
    EXPECT_GT(first_vif(diagnose(frame_of(created, y), of_y())), 100);
    EXPECT_LT(first_vif(robust_diagnosis(frame_of(created, y), of_y())), 1.1);
    EXPECT_LT(first_vif(diagnose(frame_of(hidden, y), of_y())), 2);
    EXPECT_NEAR(first_vif(robust_diagnosis(frame_of(hidden, y), of_y())), 75, 20);
    const double left_out =
        robust_diagnosis(frame_of(clean, y), of_y()).facts.numbers("outliers")[0];
    EXPECT_LT(left_out / n, 0.06);
  }
}

TEST(RobustDiagnosis, TakesNoLevelForAnOutlier) {
  Matrix x = normals(300, 3, 5);
  x.topRows(30).array() += 20;
  Frame frame = frame_of(x, normals(300, 1, 6));
  add_cells(frame, "f", [](Index i) { return i < 30 ? "shifted" : i % 2 == 0 ? "a" : "b"; });
  add_cells(frame, "rare", [](Index i) { return i % 20 == 0 ? 1.0 : 0.0; });
  add(frame, "sum", x.col(0) + x.col(1));
  const Result found = robust_diagnosis(frame, of_y());
  EXPECT_LT(found.facts.numbers("outliers")[0], 20);
  EXPECT_FALSE(found.has_note("constant_column"));
}

}  // namespace
}  // namespace ridgelab::test
