#include "io/study/study_file.h"

#include "tests/io/support.h"

namespace ridgelab::io {
namespace {

constexpr auto full_study = R"toml(
family = "poisson"
replications = 1e3
precision = 0.01
seed = 9223372036854775807
methods = "ols"
measures = ["risk", "coverage"]
rank_by = "risk"
s2_divisor = "n-p"
rules.mine = "s2 / 2"
estimators."half(k)" = "lambda / (lambda + k) / 2"

[[design]]
n = [20, "20*p + 10"]
p = 2
correlation = [0.5, [[1, 0.1], [0.1, 1]]]
snr = [1, 2.5]
beta = ["random", [1, -1]]
intercept = [false, 0]
scale = ["default", "sd"]

[[design]]
data = [[1, 2], [3, 5], [4, 4]]
beta = [1, 2]
)toml";

std::string design_refusal(const std::string& lines) {
  return refusal_of([&] { parse_study("methods = 'ols'\n[design]\n" + lines, {}, "s.toml"); });
}

}  // namespace

TEST(StudyFile, EachKeyTakesAValueOrAList) {
  const Study study = parse_study(full_study);
  EXPECT_EQ(study.replications, 1000);
  EXPECT_EQ(study.seed, 9223372036854775807U);
  EXPECT_THAT(study.measures, ElementsAre(Measure::risk, Measure::coverage));
  const StudyDesign& first = study.designs.at(0);
  EXPECT_THAT(first.n, ElementsAre("20", "20*p + 10"));
  EXPECT_EQ(first.dependence.at(0).value, 0.5);
  EXPECT_EQ(first.dependence.at(1).kind, Dependence::Kind::matrix);
  EXPECT_EQ(first.noise.at(1).kind, Noise::Kind::snr);
  EXPECT_EQ(first.beta.at(0).kind, Beta::Kind::random);
  EXPECT_THAT(first.beta.at(1).values, ElementsAre(1, -1));
  EXPECT_THAT(first.intercept, ElementsAre(std::nullopt, 0.0));
  EXPECT_THAT(first.scale, ElementsAre(std::nullopt, Scale::sd));
  const StudyDesign& second = study.designs.at(1);
  ASSERT_EQ(second.dependence.size(), 1);
  EXPECT_THAT(second.dependence[0].rows.at(1), ElementsAre(3, 5));
  ASSERT_EQ(second.beta.size(), 1);
  EXPECT_THAT(second.beta[0].values, ElementsAre(1, 2));
}

TEST(StudyFile, ReadsBackWhatWasWritten) {
  const Study study = parse_study(full_study);
  const std::string text = study_to_json(study);
  for (const char* part : {"poisson", "0.01", "n-p", "s2 / 2", "half(k)", "2.5", "[3, 5]"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_EQ(study_to_json(parse_study(text)), text);
}

TEST(StudyFile, DataIsReadBesideTheStudy) {
  Path asked;
  const auto reader = [&](const Path& path) {
    asked = path;
    return Frame{
        {Column::of("a", {1, 2}), Column::of("b", {3, 4}), Column::of("c", {5, undefined})}, 2};
  };
  const Study study =
      parse_study("[design]\ndata = 'x.csv'\ncolumns = ['b', 'a']", reader, "in/s.toml");
  EXPECT_EQ(asked, "in/x.csv");
  EXPECT_THAT(study.designs.at(0).dependence.at(0).rows,
              ElementsAre(ElementsAre(3, 1), ElementsAre(4, 2)));
  EXPECT_EQ(refusal_of([&] { parse_study("[design]\ndata = 'x.csv'", reader); }),
            "line 2: column 'c' has no value in row 2");
}

TEST(StudyFile, StraySignsAreRefused) {
  for (const char* text : {"é = 1", "[=", "[[=", "seed = 1 é", "[ж]", "seed = “1”"}) {
    EXPECT_THAT(refusal_of([&] { parse_study(text); }), HasSubstr("line 1: not valid TOML"));
  }
}

TEST(StudyFile, MistakesGetTheirLineAndTheNearestName) {
  EXPECT_EQ(design_refusal("rho = 0.9\nsgima = 1"),
            "s.toml, line 4: unknown design key 'sgima'; did you mean 'sigma'?");
  EXPECT_EQ(design_refusal("rho = [0.9,\n'high']"),
            "s.toml, line 4: 'design.rho' must be a number, not \"high\"");
  EXPECT_THAT(design_refusal("rho = 0.9\nbeta = 'maxeigen'"), HasSubstr("mean 'max-eigen'"));
  EXPECT_THAT(design_refusal("rho = 0.9\nar1 = 0.5"), HasSubstr("'rho' or 'ar1', not both"));
  EXPECT_THAT(design_refusal("rho = 0.9\nintercept = true"), HasSubstr("true intercept's value"));
  EXPECT_THAT(design_refusal("rho = 0.9\nseed = 2"), HasSubstr("'seed' belongs above"));
  EXPECT_THAT(design_refusal("rho = []"), HasSubstr("line 3: this list is empty"));
  EXPECT_THAT(design_refusal("correlation = [[1, 0], [0]]"), HasSubstr("differ in length"));
  EXPECT_THAT(design_refusal("n = 10"), HasSubstr("line 2: a design needs one of rho"));
  EXPECT_THAT(design_refusal("rho = = 1"), HasSubstr("line 3: not valid TOML"));
  EXPECT_THAT(refusal_of([] { parse_study("[desing]"); }), HasSubstr("did you mean 'design'"));
  EXPECT_THAT(refusal_of([] { parse_study("{\n\"seed\" 1}"); }), HasSubstr("line 2"));
}

}  // namespace ridgelab::io
