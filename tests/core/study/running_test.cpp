#include "ridgelab/derive.h"
#include "studies.h"

namespace ridgelab::test {
namespace {

Study two_cells() {
  Study study = study_of({"ols", "ridge(k=hkb)", "ridge(k=auto)"}, 20, 3, 0.9, 7001);
  study.designs[0].n.emplace_back("10 * p + 5");
  return study;
}

std::vector<double> digits(const Table& table) {
  std::vector<double> all;
  for (const char* name : {"mse", "mse_se", "gap_se"})
    all.insert(all.end(), table.numbers(name).begin(), table.numbers(name).end());
  return all;
}

TEST(Running, ThreadsAndShardsChangeNoBit) {
  const Study study = two_cells();
  const std::vector<double> plain = digits(results(study, {.run = {.threads = 1}}));
  EXPECT_EQ(digits(results(study, {.run = {.threads = 5}})), plain);
  std::vector<Tally> shards;
  for (const int index : {3, 1, 2}) shards.push_back(simulate(study, {.shard = {index, 3}}));
  EXPECT_EQ(digits(summarize(study, shards).tables[0]), plain);
  EXPECT_THAT([&] { summarize(study, {shards[0], shards[1]}); }, refused("incomplete"));
  EXPECT_THAT([&] { summarize(study, {shards[0], shards[0]}); }, refused("twice"));
}

TEST(Running, AStoppedRunResumesToTheSameBits) {
  for (const std::optional<double> precision : {std::optional<double>(), std::optional(0.017)}) {
    Study study = two_cells();
    study.replications = 30000;
    study.precision = precision;
    Tally saved;
    int calls = 0;
    EXPECT_THROW(
        simulate(study, {.checkpoint = [&](const Tally& tally) { saved = tally; },
                         .run = {.threads = 1, .progress = [&](double) { return ++calls < 5; }}}),
        Cancelled);
    EXPECT_FALSE(saved.pieces.empty());
    const Table whole = results(study);
    EXPECT_EQ(digits(results(study, {.resume = saved})), digits(whole));
    EXPECT_EQ(whole.numbers("replications")[0] < 30000, precision.has_value());
    EXPECT_LT(whole.numbers("mse_se")[0], 0.017 * whole.numbers("mse")[0]);
  }
}

TEST(Running, AddingACellChangesNoOther) {
  Study study = two_cells();
  const double before = results(study).numbers("mse").back();
  study.designs[0].n.insert(study.designs[0].n.begin(), "12");
  study.designs[0].beta = {{Beta::Kind::min_eigen}, {Beta::Kind::max_eigen}, {Beta::Kind::equal}};
  const Table after = results(study);
  EXPECT_EQ(after.numbers("mse").back(), before);
  EXPECT_EQ(after.rows(), 3 * 2 * 3);
}

TEST(Running, TiesAndTwinsAreRecognized) {
  const Study study =
      study_of({"lkm", "gliu", "ols", "ridge(k=0.3)", "ridge(k=0.3 + 0.001 * sign(alpha_sign))"},
               20, 3, 0.9, 2000);
  Study named = study;
  named.options.rules["alpha_sign"] = "floor(s2 * 1e6) / 2 - floor(s2 * 1e6 / 2) - 0.25";
  const Result result = summarize(named, {simulate(named)});
  const Table& table = result.tables[0];
  EXPECT_EQ(table.numbers("best")[3] + table.numbers("tied")[3] + table.numbers("best")[4] +
                table.numbers("tied")[4],
            2);
  EXPECT_EQ(table.numbers("tied")[2], 0);
  EXPECT_EQ(result.table("ranking").rows(), 4);
  EXPECT_TRUE(result.has_note("identical_methods"));
  EXPECT_TRUE(result.has_note("favourable_beta"));
}

TEST(Running, AMeanThatDoesNotExistIsFlagged) {
  EXPECT_THAT(results(study_of({"ols", "ridge(k=1)"}, 5, 4, 0.5)).numbers("unstable"),
              testing::ElementsAre(1, 0));
}

TEST(Running, BadStudiesNameTheCause) {
  EXPECT_THAT([] { simulate(study_of({"ridge(k=hkb)"}, 4, 4, 0.5)); }, refused("needs"));
  EXPECT_THAT([] { simulate(study_of({"ols"}, 20, 4, -0.5)); }, refused("not positive definite"));
  EXPECT_THAT([] { simulate(study_of({"ridge(k=hbk)"}, 20, 4, 0.5)); },
              refused("did you mean 'hkb'"));
  Study study = two_cells();
  study.designs[0].errors = {"t(dof=3)"};
  EXPECT_THAT([&] { simulate(study); }, refused("no such setting"));
}

TEST(Derive, WeightsAreInverseToTheMeanLoss) {
  Study study = two_cells();
  study.methods = {"ols", "ridge(k=km2)", "ridge(k=hkb)"};
  study.designs[0].scale = {Scale::sd};
  const std::vector<double> mse = results(study).numbers("mse");
  const Result derived = derive(study);
  EXPECT_NEAR(derived.table("weights").numbers("weight")[0],
              (mse[2] + mse[5]) / (mse[1] + mse[2] + mse[4] + mse[5]), 1e-12);
  EXPECT_THAT(derived.table("scores").texts("designs"), testing::Contains("unseen"));
}

TEST(Derive, ARegressionOnTheBestKFindsItAmongTheRules) {
  Study study = two_cells();
  const std::string best =
      "argmin(x, sum(((unrotate(lambda / (lambda + x) * alpha) - beta) / scale)^2), 0, "
      "mean(lambda))";
  study.options.rules["half"] = best + " / 2";
  study.methods = {"ridge(k=hkb)", "ridge(k=half)"};
  const Table weights = derive(study, {Construction::regression}).table("weights");
  // The other terms have a row only if rounding leaves their weights off 0.
  const std::vector<std::string>& terms = weights.texts("term");
  const auto is_half = testing::HasSubstr("argmin");
  ASSERT_THAT(terms, testing::Contains(is_half).Times(1));
  for (std::size_t row = 0; row < terms.size(); ++row)
    EXPECT_NEAR(weights.numbers("weight")[row], testing::Value(terms[row], is_half) ? 2 : 0, 1e-9);
}

}  // namespace
}  // namespace ridgelab::test
