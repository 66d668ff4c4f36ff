#include "data.h"
#include "ridgelab/partitions.h"

namespace ridgelab::test {
namespace {

Analysis gamma_of_y(std::optional<Scale> scale = std::nullopt) {
  return of_y(scale, from_name<Family>("gamma"));
}

Vector costs(const Matrix& x, double dispersion, unsigned seed) {
  std::mt19937_64 engine(seed);
  std::gamma_distribution<> noise(1 / dispersion, dispersion);
  return (1 + x.col(0).array() - x.col(1).array() / 2).unaryExpr([&](double eta) {
    return std::exp(eta) * noise(engine);
  });
}

// glm(y ~ x1 + x2, Gamma("log"), weights = w) in R 4.2, restarted until it no longer moved.
TEST(Gamma, MaximumLikelihoodEqualsGlm) {
  Matrix x(12, 2);
  x << Vector::LinSpaced(12, 1, 12), Vector{{2, 1, 4, 3, 7, 5, 6, 9, 11, 8, 10, 12}};
  Frame frame =
      frame_of(x, Vector{{0.02, 1.7, 0.3, 9.5, 0.004, 2.2, 31, 0.6, 0.09, 4.1, 120, 0.8}});
  add(frame, "w", Vector{{1, 2.5, 0.5}}.replicate(4, 1));
  Analysis analysis = gamma_of_y();
  analysis.roles.weights = "w";
  analysis.vcov = Vcov::classical;
  const Fit got = fit(frame, analysis, {"ml"});
  EXPECT_LT(gap(column(got), Vector{{-1.87684854624, 2.46577586782, -2.07473904196}}), 1e-10);
  EXPECT_LT(gap(column(got, "std_error"), Vector{{0.632843992072, 0.228713185317, 0.228033245106}}),
            1e-9);
  EXPECT_NEAR(column(got, "p_value")[0], 1.58115120784e-2, 1e-10);
  EXPECT_NEAR(got.result.fact("dispersion"), 1.38047974161, 1e-9);
  EXPECT_NEAR(got.result.fact("deviance"), 17.88657135422, 1e-9);
  EXPECT_NEAR(got.result.fact("null_deviance"), 99.16912736312, 1e-9);
  EXPECT_NEAR(got.result.fact("aic"), 57.82364879130, 1e-8);
}

// The minimum of deviance + k |slopes|^2 has X'(y / mu - 1) = k slopes.
TEST(Gamma, RidgeMeetsThePenalisedScoreCondition) {
  for (const auto& [n, p] : {std::pair{15, 4}, {300, 6}, {20, 50}}) {
    for (const double dispersion : {0.01, 1.0, 6.0}) {
      const Matrix x = collinear(n, p, 0.9, n);
      const Vector y = costs(x, dispersion, p);
      for (const std::string k : {"0.01", "30", "auto", "cv", "loocv"}) {
        const Fit got = fit(frame_of(x, y), gamma_of_y(Scale::none), {"ridge(k=" + k + ")"});
        const double penalty = got.result.table("parameters").numbers("k")[0];
        const Vector b = column(got);
        Vector score =
            with_ones(x).transpose() * (y.array() / (with_ones(x) * b).array().exp() - 1).matrix();
        if (std::isinf(penalty)) score.tail(p) = b.tail(p);
        if (std::isfinite(penalty)) score.tail(p) -= penalty * b.tail(p);
        EXPECT_LT(score.norm(), 1e-7) << n << " rows, dispersion " << dispersion << ", k = " << k;
      }
    }
  }
}

TEST(Gamma, TheUnitsOfTheResponseMoveOnlyTheIntercept) {
  const Matrix x = collinear(60, 3, 0.9, 1);
  const Vector y = costs(x, 0.5, 2);
  for (const std::string method : {"ml", "ridge(k=auto)", "liu(d=opt)"}) {
    Vector want = column(fit(frame_of(x, y), gamma_of_y(), {method}));
    for (const double unit : {1e-30, 1e30}) {
      Vector got = column(fit(frame_of(x, unit * y), gamma_of_y(), {method}));
      got[0] -= std::log(unit);
      EXPECT_LT(gap(got, want), 1e-6) << method;
    }
  }
}

TEST(Gamma, PartsGiveTheFitOfTheWhole) {
  const Matrix x = collinear(400, 4, 0.9, 3);
  const Frame frame = frame_of(x, costs(x, 2, 4));
  const Parts parts{4, [&](Index index) {
                      Frame part = frame;
                      part.rows = 100;
                      for (Column& column : part.columns) column.values += index * 100;
                      return part;
                    }};
  for (const std::string method : {"ml", "ridge(k=auto)"}) {
    const Fit whole = fit(frame, gamma_of_y(), {method});
    const Fit parted = fit(parts, gamma_of_y(), {method});
    EXPECT_LT(gap(column(parted), column(whole)), 1e-9);
    EXPECT_LT(gap(column(parted, "conf_low"), column(whole, "conf_low")), 1e-9);
    EXPECT_NEAR(parted.result.fact("aic"), whole.result.fact("aic"), 1e-6);
  }
}

TEST(Gamma, RefusesAResponseThatIsNotPositive) {
  const Frame frame = frame_of(normals(4, 1, 5), Vector{{2, 1, 0, 3}});
  EXPECT_THAT([&] { fit(frame, gamma_of_y()); }, refused("is positive, but 'y' is 0 in row 3"));
}

}  // namespace
}  // namespace ridgelab::test
