#include <cmath>

#include "catalogue/compiler.h"
#include "data.h"
#include "data/lags.h"
#include "formula/columns.h"
#include "formula/evaluator.h"

namespace ridgelab::test {
namespace {

namespace input = catalogue::input;

/// A formula's first value, where lambda is (4, 2, 1, 0.5) and the vectors are a Hadamard matrix.
double value_of(const std::string& text, const MethodOptions& options = {}) {
  const catalogue::Method method = catalogue::parse_method("liu(d=" + text + ")", options);
  const catalogue::Setting setting{options};
  formula::Graph graph;
  const formula::Value value =
      catalogue::Compiler(graph, setting, method).plan().arguments[0].wanted;
  formula::Evaluator evaluator(graph, {value}, {kWide, 4, 4});
  evaluator.broadcast(input::lambda, std::array{4.0, 2.0, 1.0, 0.5});
  evaluator.broadcast(input::alpha, std::array{1.0, -2.0, 3.0, 4.0});
  evaluator.broadcast(input::index, std::array{1.0, 2.0, 3.0, 4.0});
  evaluator.broadcast(input::rss, 5);
  evaluator.broadcast(input::df, 20);
  const Matrix vectors = Matrix{{1, 1, 1, 1}, {1, -1, 1, -1}, {1, 1, -1, -1}, {-1, 1, 1, -1}} / 2;
  evaluator.set_vectors(vectors.data(), true);
  evaluator.run();
  return evaluator[value][0];
}

TEST(Formula, ComputesWhatItSays) {
  const std::vector<std::pair<std::string, double>> cases{
      {"1 + 2 * 3 - 4 / 8", 6.5},
      {"-2^2", -4},
      {"2^3^2", 512},
      {"2^-1", 0.5},
      {"(-2)^(1 + 2)", -8},
      {"10 - 3 - 2", 5},
      {"2^2.5", std::pow(2, 2.5)},
      {"if(1 < 2, 3, 4) + (2 >= 3) + (1 != 2)", 4},
      {"log1p(1e-20)", 1e-20},
      {"log10(1000) + log2(8)", 6},
      {"ceil(1.2) + floor(-1.2) + sign(-3)", -1},
      {"min(3, 1, 2) + max(1, 5)", 6},
      {"sum(lambda)", 7.5},
      {"prod(lambda)", 4},
      {"mean(alpha)", 1.5},
      {"gmean(lambda)", std::sqrt(2)},
      {"hmean(lambda)", 4 / 3.75},
      {"median(alpha)", 2},
      {"quantile(lambda, 0.25)", 0.875},
      {"max(cumsum(alpha))", 6},
      {"sum(i * lambda)", 13},
      {"sum(log(lambda * 1e200))", 800 * std::log(10) + std::log(4)},
      {"min(b)", -4},
      {"max(b)", 3},
      {"sum(rotate([1, 0, 0, 0]) * alpha)", 3},
      {"max(vif)", 7.5 / 4 * 3.75 / 4},
      {"share(0.8)", 2}};
  for (const auto& [text, want] : cases) EXPECT_NEAR(value_of(text) / want, 1, 1e-14) << text;
}

TEST(Formula, SpreadsNaNAndKeepsInfinity) {
  for (const char* text :
       {"max(sqrt(alpha))", "median(log(alpha))", "if(0 / (1 * 0) < 1, 1, 2)", "(-8)^0.3"}) {
    EXPECT_TRUE(std::isnan(value_of(text))) << text;
  }
  EXPECT_EQ(value_of("exp(1000)"), kInfinity);
  EXPECT_EQ(value_of("log(0)"), -kInfinity);
}

TEST(Formula, SearchesFindTheGlobalMinimumAndTheEnds) {
  EXPECT_NEAR(value_of("argmin(x, x + 9 / x)"), 3, 1e-9);
  EXPECT_NEAR(value_of("argmin(x, (log(x) - 20)^2)") / std::exp(20), 1, 1e-9);
  EXPECT_NEAR(value_of("argmin(x, min((log(x) + 1)^2 + 0.3, (log(x) - 3)^2))"), std::exp(3), 1e-7);
  EXPECT_NEAR(value_of("argmin(x, abs(x - 0.3), -1, 1)"), 0.3, 1e-9);
  EXPECT_NEAR(value_of("argmin(x, (x - argmin(y, (y - 1)^2 + (y - x)^2))^2 + (x - 6)^2)"), 5, 1e-7);
  EXPECT_NEAR(value_of("solve(k, sum(lambda / (lambda + k)) - 2)"), std::sqrt(2), 1e-9);
  EXPECT_EQ(value_of("argmin(r, (r - 2.8)^2)"), 3);
  EXPECT_EQ(value_of("argmin(x, x)"), 0);
  EXPECT_EQ(value_of("argmin(x, 1 / x)"), kInfinity);
}

TEST(Formula, ErrorsPointAtThePlace) {
  EXPECT_THAT([] { value_of("max(lamda)"); },
              refused("did you mean 'lambda'?\n  liu(d=max(lamda))\n            ^^^^^"));
  EXPECT_THAT([] { value_of("medain(lambda)"); }, refused("did you mean 'median'?"));
  EXPECT_THAT([] { value_of("1 + * 2"); }, refused("expected a number"));
  EXPECT_THAT([] { value_of("sum(lambda + b)"); }, refused("needs a vector over components"));
  EXPECT_THAT([] { value_of("sum(n)"); }, refused("needs a vector"));
  EXPECT_THAT([] { value_of("sqrt(1, 2)"); }, refused("takes 1 argument"));
  EXPECT_THAT([] { value_of("hkb"); }, refused("is a rule for k"));
  EXPECT_THAT([] { value_of("d + 1"); }, refused("depends on itself"));
  EXPECT_THAT(
      [] {
        value_of("a", {.rules = {{"a", "c"}, {"c", "a"}}});
      },
      refused("refers to itself"));
  EXPECT_THAT([] { value_of(std::string(5000, '(')); }, refused("nested"));
}

TEST(Formula, UsersRulesHideTheCataloguesOnlyFromTheUser) {
  EXPECT_EQ(value_of("b + max(vif) * 0 + twice(2)", {.rules = {{"b", "3"}, {"twice(x)", "2 * x"}}}),
            7);
}

TEST(Formula, ATypedRuleIsTheSameNodeAsTheCataloguesRule) {
  const MethodOptions options;
  const catalogue::Setting setting{options};
  formula::Graph graph;
  const auto node = [&](const char* text) {
    return catalogue::Compiler(graph, setting, catalogue::parse_method(text, options))
        .plan()
        .estimate.id;
  };
  EXPECT_EQ(node("ridge(k=hkb)"), node("ridge(k=s2*p/sum(alpha*alpha))"));
}

TEST(Formula, SortingNetworksSort) {
  for (Index size = 1; size < 70; ++size) {
    Vector values = normals(size, 1, size);
    for (const auto& [low, high] : simd::sorting_network(size)) {
      if (values[low] > values[high]) std::swap(values[low], values[high]);
    }
    EXPECT_TRUE(std::is_sorted(values.begin(), values.end())) << size;
  }
}

TEST(Formula, ColumnsFollowTheTimeOrder) {
  const Frame frame{{Column::of("a b", {9, 1, 4})}, 3};
  const Column time = Column::of("t", {3, 1, 2});
  const Periods periods(time, 3, Notation::none);
  Lags lags(3, &time, &periods, nullptr);
  const Column change = formula::compute_column(formula::parse("diff(sqrt(`a b`))"), frame, &lags);
  EXPECT_THAT(std::vector(change.values, change.values + 3),
              testing::ElementsAre(1, testing::IsNan(), 1));
  EXPECT_THAT([&] { formula::compute_column(formula::parse("log(`a b` - 1)"), frame); },
              refused("row 2, where a b is 1"));
}

}  // namespace
}  // namespace ridgelab::test
