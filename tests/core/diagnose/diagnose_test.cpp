#include "ridgelab/diagnose.h"

#include "data.h"

namespace ridgelab::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

// The values that R's mctest and car give for Hald's data.
TEST(Diagnose, HaldMatchesR) {
  const Result hald = diagnose(example("hald"), of_y(), {DiagnoseOptions::Depth::all});
  EXPECT_LT(gap(vector_of(hald.table("terms").numbers("vif")),
                Vector{{38.49621, 254.42317, 46.86839, 282.51286}}),
            1e-7);
  const Vector measures{
      {0.001067659, 67.28248, 0.5413857, 622.3006, 0.9715943, 249.5783, 37.10634}};
  EXPECT_LT(gap(vector_of(hald.table("measures").numbers("value")).cwiseQuotient(measures),
                Vector::Ones(7)),
            1e-6);
  for (const auto& [name, first] : std::map<std::string, double>{{"wi", 112.4886},
                                                                 {"fi", 187.4811},
                                                                 {"leamer", 0.1611725},
                                                                 {"cvif", -0.5845715},
                                                                 {"ind1", 0.008658861},
                                                                 {"ind2", 0.9875486}}) {
    EXPECT_NEAR(hald.table("term_measures").numbers(name)[0] / first, 1, 1e-6) << name;
  }
  EXPECT_THAT(hald.table("term_measures").numbers("klein"), testing::ElementsAre(0, 1, 0, 1));
  EXPECT_THAT(hald.verdict, Contains(HasSubstr("x1, x2, x3 and x4 are nearly dependent")));
  EXPECT_THAT(hald.verdict, Contains(HasSubstr("For x3, the slope has the opposite sign")));
}

TEST(Diagnose, DescriptivesFollowTheirDefinitions) {
  const Table table =
      diagnose(frame_of(Vector{{1, 2, 3, 10}}, Vector{{1, 0, 2, 5}}), of_y()).table("descriptives");
  EXPECT_EQ(table.numbers("median")[1], 2.5);
  EXPECT_NEAR(table.numbers("sd")[1], std::sqrt(50.0 / 3), 1e-14);
  EXPECT_NEAR(table.numbers("skewness")[1], 45 / std::pow(12.5, 1.5), 1e-14);
  EXPECT_NEAR(table.numbers("kurtosis")[1], 348.5 / (12.5 * 12.5), 1e-14);
}

TEST(Diagnose, DescriptivesOfManyRowsAreThoseOfSorting) {
  for (const Index n : {2, 7, 130, 999, 30000, 30001}) {
    Matrix x = normals(n, 11, 1);
    x.col(1) = x.col(1).array().exp() + 1e6;
    x.col(2) = x.col(2).array().round();
    x.col(3) = Vector::NullaryExpr(n, [](Index i) { return i % 2; });
    x.col(4).setLinSpaced(1e120, -1e120);
    x.col(5).setConstant(0.1);
    x.col(6) = (x.col(6).array() > 2).cast<double>();
    const Table table =
        diagnose(frame_of(x, x.col(0)), {.roles = {.drop = {"y"}}}).table("descriptives");
    for (Index j = 0; j < x.cols(); ++j) {
      Vector sorted = x.col(j);
      std::sort(sorted.begin(), sorted.end());
      EXPECT_EQ(table.numbers("median")[j], (sorted[(n - 1) / 2] + sorted[n / 2]) / 2) << n;
      EXPECT_EQ(table.numbers("min")[j], sorted[0]);
      EXPECT_EQ(table.numbers("max")[j], sorted[n - 1]);
      Eigen::ArrayXd gaps = sorted.array() - sorted[n / 2];
      gaps -= gaps.mean();
      const double sd = std::sqrt(gaps.square().sum() / static_cast<double>(n - 1));
      EXPECT_NEAR(table.numbers("sd")[j], sd, 1e-12 * sd);
      if (sd == 0) continue;
      gaps /= std::sqrt(gaps.square().mean());
      EXPECT_NEAR(table.numbers("skewness")[j], gaps.cube().mean(), 1e-10);
      EXPECT_NEAR(table.numbers("kurtosis")[j], gaps.square().square().mean(), 1e-9);
    }
  }
}

TEST(Diagnose, FrequencyWeightsDescribeRepeatedRows) {
  Frame counted = frame_of(Vector{{1, 2, 3, 10}}, Vector{{1, 0, 2, 5}});
  add(counted, "w", Vector{{3, 1, 2, 2}});
  const Analysis weighted{.roles = {.response = "y", .weights = "w", .frequency_weights = true}};
  const Table got = diagnose(counted, weighted).table("descriptives");
  const Frame repeated =
      frame_of(Vector{{1, 1, 1, 2, 3, 3, 10, 10}}, Vector{{1, 1, 1, 0, 2, 2, 5, 5}});
  const Table want = diagnose(repeated, of_y()).table("descriptives");
  for (const std::string name : {"mean", "sd", "median", "skewness", "kurtosis"})
    EXPECT_LT(gap(vector_of(got.numbers(name)), vector_of(want.numbers(name))), 1e-14) << name;
}

TEST(Diagnose, AFactorsGvifIsARatioOfDeterminants) {
  Matrix x = normals(40, 4, 1);
  const Vector level =
      (x.col(0).array() > 0.5).cast<double>() + (x.col(1).array() > 0).cast<double>();
  Frame frame = frame_of(x.leftCols(2), x.col(3));
  add(frame, "f", level);
  x.col(2) = (level.array() == 1).cast<double>();
  x.col(3) = (level.array() == 2).cast<double>();
  const Matrix cross = gram(x.rowwise() - x.colwise().mean());
  const double want = cross.topLeftCorner(2, 2).determinant() *
                      cross.bottomRightCorner(2, 2).determinant() / cross.determinant();
  EXPECT_NEAR(diagnose(frame, {.roles = {.response = "y", .factors = {"f"}}})
                  .table("terms")
                  .numbers("vif")[2],
              want, 1e-12);
}

TEST(Diagnose, SeparateDependencesAreNamedSeparately) {
  Matrix x = normals(200, 6, 2);
  x.col(1) = x.col(0) + 0.01 * x.col(1);
  x.col(4) = x.col(2) - x.col(3) + 0.1 * x.col(4);
  const Result result = diagnose(frame_of(x.leftCols(5), x.col(5)), {});
  EXPECT_THAT(result.verdict[1], testing::StartsWith("x1 and x2 are"));
  EXPECT_THAT(result.verdict[2], testing::StartsWith("x3, x4 and x5 are"));
}

TEST(Diagnose, ExactRelationsAreEquations) {
  Matrix x = (normals(15, 4, 3).array() * 1000).round() / 10 + 500;
  EXPECT_THAT(diagnose(frame_of(x, x.leftCols(3).rowwise().sum()), of_y()).verdict,
              Contains(HasSubstr("y = x1 + x2 + x3,")));
  x.col(2) = x.col(0) + x.col(1);
  const Result result = diagnose(frame_of(x, normals(15, 1, 4)), of_y());
  EXPECT_THAT(result.verdict[0], HasSubstr("x3 = x1 + x2."));
  EXPECT_THAT(result.table("terms").numbers("vif"),
              testing::ElementsAre(kInfinity, kInfinity, kInfinity, testing::Lt(5)));
  EXPECT_EQ(result.fact("condition_number"), kInfinity);
}

}  // namespace
}  // namespace ridgelab::test
