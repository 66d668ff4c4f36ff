#include "data.h"
#include "ridgelab/diagnose.h"

namespace ridgelab::test {
namespace {

Vector predicted(const Model& model, const Frame& frame, const std::string& name = "predictions") {
  const Band band = name == "predictions" ? Band::none : Band::confidence;
  return vector_of(predict(model, frame, {band}).tables[0].numbers(name));
}

/// The same data twice: with factors, and with a column of zeros and ones for every level. Unscaled
/// ridge cannot tell them apart.
struct Twins {
  Twins(Family family, double correlation, const std::vector<int>& sizes) {
    constexpr Index n = 2501;
    const Matrix x = collinear(n, 9, correlation, 1);
    factors = frame_of(x, response(x, family, 2));
    add(factors, "w", normals(n, 1, 3).array().abs() + 0.1);
    indicators = factors;
    std::mt19937_64 engine(4);
    for (const int size : sizes) {
      const std::string name = "g" + std::to_string(size);
      std::vector<double> codes(n);
      for (double& code : codes) code = static_cast<double>(engine() % size);
      std::vector<std::string> levels;
      for (int level = 0; level < size; ++level) {
        levels.push_back(name + "_" + std::to_string(level));
        add(indicators, levels.back(), (vector_of(codes).array() == level).cast<double>());
      }
      levels.emplace_back("absent");
      factors.columns.push_back(Column::of(name, codes, levels, Column::Kind::factor));
    }
  }

  Frame factors, indicators;
};

class ManyLevels : public testing::TestWithParam<Family> {};
INSTANTIATE_TEST_SUITE_P(Factor, ManyLevels,
                         testing::Values(Family::gaussian, Family::binomial, Family::poisson));

TEST_P(ManyLevels, GiveTheFitOfTheirIndicators) {
  Analysis analysis = of_y(Scale::none, GetParam());
  analysis.roles.weights = "w";
  analysis.folds.count = 3;
  for (const double correlation : {0.5, 1 - 1e-8}) {
    const auto [factors, indicators] = Twins(GetParam(), correlation, {24, 3, 18});
    for (const std::string method : {"ols", "ridge(k=7)", "ridge(k=loocv)", "ridge(k=cv)"}) {
      const Model got = fit(factors, analysis, {method}).model;
      const Model want = fit(indicators, analysis, {method}).model;
      const double tolerance = method.find("cv") == std::string::npos ? 1e-9 : 1e-5;
      EXPECT_LT(gap(predicted(got, factors), predicted(want, indicators)), tolerance) << method;
      EXPECT_LT(gap(predicted(got, factors, "upper"), predicted(want, indicators, "upper")), 1e-8);
    }
  }
}

TEST_P(ManyLevels, StandInForTheIntercept) {
  Analysis analysis = of_y(Scale::none, GetParam());
  analysis.roles.intercept = false;
  const auto [factors, indicators] = Twins(GetParam(), 0.9, {40});
  const Fit got = fit(factors, analysis, {"ridge(k=7)"});
  const Fit want = fit(indicators, analysis, {"ridge(k=7)"});
  EXPECT_LT(gap(column(got), column(want)), 1e-11);
  EXPECT_LT(gap(column(got, "std_error"), column(want, "std_error")), 1e-9);
}

TEST(Factor, ManyLevelsLeaveTheDiagnosisOfOtherColumnsAlone) {
  auto [factors, indicators] = Twins(Family::gaussian, 0.9, {40});
  indicators.columns.pop_back();
  const Table got = diagnose(factors, of_y()).table("terms");
  const Table want = diagnose(indicators, of_y()).table("terms");
  for (const std::string name : {"vif", "correlation", "slope"})
    EXPECT_LT(gap(vector_of(got.numbers(name)).head(9), vector_of(want.numbers(name)).head(9)),
              1e-10);
}

Frame labelled(const std::vector<std::string>& levels, const std::vector<double>& codes) {
  return {{Column::of("g", codes, levels, Column::Kind::factor)}, std::ssize(codes)};
}

Frame numbered(const std::vector<double>& values) {
  return {{Column::of("g", values)}, std::ssize(values)};
}

Model means_of(Frame frame) {
  add(frame, "y", Vector{{2, 4, 7, 9}});
  return fit(frame, of_y(), {"ols"}).model;
}

TEST(Factor, ANumberMatchesALabelOnlyIfItMatchesNoOther) {
  const Model codes = means_of(labelled({"1.1", "1.10"}, {0, 0, 1, 1}));
  EXPECT_NEAR(predicted(codes, labelled({"1.10"}, {0}))[0], 8, 1e-12);
  EXPECT_THAT([&] { predict(codes, numbered({1.1})); }, refused("'1.1' or '1.10'"));
  const Model padded = means_of(labelled({"01", "02"}, {0, 0, 1, 1}));
  EXPECT_NEAR(predicted(padded, numbered({2}))[0], 8, 1e-12);
  EXPECT_THAT([&] { predict(padded, numbered({1, 3})); }, refused("new level '3' in row 2"));
}

TEST(Factor, TruthValuesAreOnesAndZeros) {
  const Frame truths = labelled({"FALSE", "TRUE"}, {0, 0, 1, 1});
  const Frame numbers = numbered({0, 0, 1, 1});
  EXPECT_LT(gap(predicted(means_of(truths), numbers), Vector{{3, 3, 8, 8}}), 1e-14);
  EXPECT_LT(gap(predicted(means_of(numbers), truths), Vector{{3, 3, 8, 8}}), 1e-14);
  EXPECT_THAT([&] { predict(means_of(numbers), labelled({"yes"}, {0})); }, refused("text"));
}

}  // namespace
}  // namespace ridgelab::test
