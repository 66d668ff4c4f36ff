#include <Eigen/Eigenvalues>
#include <numbers>

#include "ridgelab/compare.h"
#include "tables.h"

// Each covariance against its textbook formula, written out with whole matrices.
namespace ridgelab::test {
namespace {

struct Textbook {
  Textbook(const Matrix& predictors, const Vector& y)
      : x(with_ones(predictors)),
        weights(gram(x).inverse() * x.transpose()),
        maker(Matrix::Identity(x.rows(), x.rows()) - x * weights),
        residuals(maker * y) {}

  [[nodiscard]] Vector errors(const Matrix& meat) const {
    return (weights * meat * weights.transpose()).diagonal().cwiseSqrt();
  }

  Matrix x, weights, maker;
  Vector residuals;
};

Analysis with_vcov(Vcov vcov, Family family = Family::gaussian) {
  Analysis analysis = of_y({}, family);
  analysis.vcov = vcov;
  return analysis;
}

Vector fanning(const Matrix& x, unsigned seed) {
  return x.col(0) + (x.col(0) - x.col(1)).cwiseAbs2().cwiseProduct(normals(x.rows(), 1, seed));
}

std::string vcov_of(const Fit& fit) { return fit.result.facts.texts("vcov")[0]; }

TEST(Covariance, Hc3IsTheSandwichForLeastSquaresAndForRidge) {
  const Matrix x = collinear(60, 3, 0.9, 1);
  const Vector y = fanning(x, 2);
  Textbook book(x, y);
  const Matrix meat = book.residuals.cwiseQuotient(book.maker.diagonal()).cwiseAbs2().asDiagonal();
  const Fit ridge = fit(frame_of(x, y), of_y(Scale::none), {"ridge(k=5)"});
  EXPECT_EQ(vcov_of(ridge), "hc3");
  EXPECT_LT(gap(column(ridge, "unbiased_std_error"), book.errors(meat)), 1e-10);
  Matrix cross = gram(book.x);
  cross.diagonal().tail(3).array() += 5;
  book.weights = cross.inverse() * book.x.transpose();
  EXPECT_LT(gap(column(ridge, "std_error"), book.errors(meat)), 1e-10);
}

TEST(Covariance, ClusteredErrorsAreCr2WithSatterthwaitesDegreesOfFreedom) {
  // The second has too many clusters for the exact degrees of freedom.
  for (const auto& [clusters, size, slack] : {std::tuple{9, 7, 1e-9}, std::tuple{520, 2, 0.02}}) {
    const Index n = clusters * size;
    const Matrix x = collinear(n, 2, 0.8, 3);
    const Vector y = fanning(x, 4);
    const Textbook book(x, y);
    Matrix meat = Matrix::Zero(n, n);
    Matrix slope_parts(n, clusters);
    for (Index g = 0; g < clusters; ++g) {
      const auto own = Eigen::seqN(g * size, size);
      const Matrix adjust =
          Eigen::SelfAdjointEigenSolver<Matrix>(book.maker(own, own)).operatorInverseSqrt();
      const Vector adjusted = adjust * book.residuals(own);
      meat(own, own) = adjusted * adjusted.transpose();
      slope_parts.col(g) =
          book.maker(Eigen::all, own) * (adjust * book.weights(1, own).transpose());
    }
    Frame frame = frame_of(x, y);
    add_cells(frame, "g", [size = size](Index i) { return i / size; });
    Analysis analysis = of_y();
    analysis.roles.group = "g";
    const Fit got = fit(frame, analysis, {"ols"});
    const Matrix omega = gram(slope_parts);
    EXPECT_EQ(got.result.fact("clusters"), clusters);
    EXPECT_LT(gap(column(got, "std_error"), book.errors(meat)), 1e-9);
    EXPECT_NEAR(column(got, "df")[1] * omega.squaredNorm() / std::pow(omega.trace(), 2), 1, slack);
  }
}

TEST(Covariance, HacIsTheMeanOverSlowCosines) {
  const Index n = 90;
  const Matrix x = normals(n, 2, 5);
  const Vector y = fanning(x, 6);
  const Textbook book(x, y);
  const Matrix waves = Matrix::NullaryExpr(n, 8, [&](Index t, Index j) {
    return std::numbers::sqrt2 * book.residuals[t] *
           std::cos(std::numbers::pi * (j + 1) * (t + 0.5) / n);
  });
  const Fit got = fit(frame_of(x, y), with_vcov(Vcov::hac), {"ols"});
  EXPECT_EQ(got.result.fact("vcov_df"), 8);
  EXPECT_LT(gap(column(got, "std_error"), book.errors(waves * waves.transpose() / 8 * n / (n - 3))),
            1e-10);
}

TEST(Covariance, FrequencyWeightsEqualRepeatedRows) {
  const Matrix x = collinear(40, 2, 0.7, 7);
  std::vector<Index> repeated;
  for (Index i = 0; i < 40; ++i) repeated.insert(repeated.end(), 1 + i % 4, i);
  for (const Family family : {Family::gaussian, Family::poisson, Family::binomial}) {
    Frame frame = frame_of(x, response(x, family, 8));
    add_cells(frame, "count", [](Index i) { return 1 + i % 4; });
    add_cells(frame, "g", [](Index i) { return i % 8; });
    for (const Vcov vcov : {Vcov::automatic, Vcov::hc3, Vcov::cluster, Vcov::hac}) {
      SCOPED_TRACE(name_of(family) + name_of(vcov));
      Analysis rows = with_vcov(vcov, family);
      rows.roles.predictors = {"x1", "x2"};
      if (vcov == Vcov::cluster) rows.roles.group = "g";
      Analysis counts = rows;
      counts.roles.weights = "count";
      counts.roles.frequency_weights = true;
      const Fit want = fit(rows_of(frame, repeated), rows, {"ridge(k=cv)"});
      const Fit got = fit(frame, counts, {"ridge(k=cv)"});
      for (const char* name : {"estimate", "std_error", "conf_low"})
        EXPECT_LT(gap(column(got, name), column(want, name)), 1e-5) << name;
      const auto errors = [](const Result& result) {
        return vector_of(result.tables[0].numbers("test_rmse"));
      };
      EXPECT_LT(
          gap(errors(compare(frame, counts)), errors(compare(rows_of(frame, repeated), rows))),
          1e-4);
    }
  }
}

TEST(Covariance, IsChosenFromASampleOfLargeData) {
  const Matrix x = collinear(40000, 5, 0.5, 9);
  EXPECT_EQ(vcov_of(fit(frame_of(x, response(x, Family::gaussian, 10)), of_y())), "classical");
  EXPECT_EQ(vcov_of(fit(frame_of(x, fanning(x, 10)), of_y())), "hc3");
}

TEST(Covariance, ReachesPredictions) {
  const Matrix x = collinear(80, 2, 0.5, 11);
  const Vector y = fanning(x, 12);
  Textbook book(x, y);
  const Matrix meat = book.residuals.cwiseQuotient(book.maker.diagonal()).cwiseAbs2().asDiagonal();
  book.weights = book.x * book.weights;
  const Frame frame = frame_of(x, y);
  const Table got = predict(fit(frame, of_y(), {"ols"}).model, frame, {Band::confidence}).tables[0];
  // The 97.5% point of t on 77 degrees of freedom.
  const Vector margins = vector_of(got.numbers("upper")) - vector_of(got.numbers("predictions"));
  EXPECT_LT(gap(margins, 1.9912543953883843 * book.errors(meat)), 1e-9);
}

TEST(Covariance, GivesNoTestOfWhatOneClusterDetermines) {
  const Matrix x = normals(72, 1, 13);
  Frame frame = frame_of(x, response(x, Family::gaussian, 14));
  add_cells(frame, "unit", [](Index i) { return std::string(1, static_cast<char>('a' + i % 9)); });
  Analysis analysis = of_y();
  analysis.roles.group = "unit";
  analysis.roles.predictors = {"x1", "unit"};
  const Fit got = fit(frame, analysis);
  EXPECT_TRUE(got.result.has_note("one_cluster"));
  EXPECT_GT(column(got, "p_value")[1], 0);
  EXPECT_TRUE(column(got, "p_value").tail(8).array().isNaN().all());
  // A unit's mean of 8 rows is known to about sigma / sqrt(8), though no cluster shows that.
  const Table band = predict(got.model, frame, {Band::confidence}).tables[0];
  EXPECT_GT(band.numbers("upper")[0] - band.numbers("lower")[0],
            4 * got.result.fact("sigma") / std::sqrt(8));
}

TEST(Covariance, RefusesWhatTheRolesDoNotAllow) {
  Frame frame = frame_of(normals(30, 2, 15), normals(30, 1, 16));
  EXPECT_THAT([&] { fit(frame, with_vcov(Vcov::cluster)); }, refused("need a group"));
  add_cells(frame, "g", [](Index i) { return i % 5; });
  Analysis analysis = with_vcov(Vcov::hac);
  analysis.roles.group = "g";
  EXPECT_THAT([&] { fit(frame, analysis); }, refused("one series"));
}

}  // namespace
}  // namespace ridgelab::test
