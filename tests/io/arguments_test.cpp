#include "io/arguments.h"

#include "tests/io/support.h"

namespace ridgelab::io {

TEST(Arguments, FillTheAnalysisAndTheCommandsOptions) {
  const auto [analysis, options] = from_arguments<Request<FitOptions>>(
      R"({"response": "y", "predictors": "a", "drop": ["b", "c"], "family": "poisson",
          "scale": "sd-pop", "folds": 5.0, "rules": {"mine": "s2"}, "estimators": [],
          "sigma2": null, "intercept": false, "method": "ols", "intervals": "plug-in"})");
  EXPECT_THAT(analysis.roles.predictors, ElementsAre("a"));
  EXPECT_THAT(analysis.roles.drop, ElementsAre("b", "c"));
  EXPECT_FALSE(analysis.roles.intercept);
  EXPECT_EQ(analysis.family, Family::poisson);
  EXPECT_EQ(analysis.methods.scale, Scale::sd_pop);
  EXPECT_EQ(analysis.methods.rules.at("mine"), "s2");
  EXPECT_EQ(analysis.folds.count, 5);
  EXPECT_FALSE(analysis.sigma2);
  EXPECT_EQ(options.method, "ols");
  EXPECT_EQ(options.intervals, Intervals::plug_in);

  EXPECT_THAT(from_arguments<Request<PathOptions>>(R"({"values": [0, 1]})").options.values,
              ElementsAre(0, 1));
  EXPECT_EQ(from_arguments<Request<CompareOptions>>(R"({"test_last": 3})").options.test_last, 3);
  EXPECT_EQ(from_arguments<Request<DiagnoseOptions>>(R"({"depth": "all"})").options.depth,
            DiagnoseOptions::Depth::all);
  EXPECT_EQ(from_arguments<PredictOptions>(R"({"interval": "prediction"})").interval,
            Band::prediction);
  EXPECT_EQ(from_arguments<DeriveOptions>(R"({"threads": 3})").run.threads, 3);
}

TEST(Arguments, TheCallersSeedBeatsTheStudysWhichBeatsTheDefault) {
  const std::string bare = "methods = 'ols'\n[design]\nn = 9\np = 2\nrho = 0.5\n";
  EXPECT_EQ(study_request(bare, {}, R"({"default_seed": 5})").seed, 5);
  EXPECT_EQ(study_request("seed = 1\n" + bare, {}, R"({"default_seed": 5})").seed, 1);
  EXPECT_EQ(study_request("seed = 1\n" + bare, {}, R"({"default_seed": 5, "seed": 7})").seed, 7);
  EXPECT_EQ(study_request(bare, {}, R"({"replications": 12})").replications, 12);
  EXPECT_EQ(from_arguments<StudyRun>(R"({"save": "a.json", "shard": "2/8"})").shard.count, 8);
}

TEST(Arguments, MistakesAreNamed) {
  const auto refusal = [](const char* text) {
    return refusal_of([&] { from_arguments<Request<FitOptions>>(text); });
  };
  EXPECT_EQ(refusal(R"({"metod": "ols"})"), "unknown argument 'metod'; did you mean 'method'?");
  EXPECT_EQ(refusal(R"({"folds": 2.5})"), "'folds' must be a whole number, 0 or more, not 2.5");
  EXPECT_THAT(refusal(R"({"folds": 1e30})"), HasSubstr("at most 2147483647"));
  EXPECT_THAT(refusal(R"({"lambda": 1})"), HasSubstr("ridge(k=0.1)"));
  EXPECT_EQ(refusal(R"({"intercept": 1})"), "'intercept' must be true or false, not 1");
}

}  // namespace ridgelab::io
