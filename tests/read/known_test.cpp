#include "tests/read/support.h"

namespace ridgelab::cli {
namespace {

using Known = KnownColumn::Kind;

ReadOptions knowing(std::vector<KnownColumn> columns) { return {.known = std::move(columns)}; }

TEST(Known, EveryRowOfDataGivesARow) {
  const ReadOptions options = knowing({{"f", Known::factor, {"average", "mild"}}, {"x"}});
  const Data data = read_bytes("f,x\n,\nmild,1\n,\n\nmild,2\naverage,3\n", options);
  EXPECT_THAT(cells_of(data, "f"), ElementsAre("NA", "mild", "NA", "mild", "average"));
  EXPECT_THAT(cells_of(data, "x"), ElementsAre("NA", "1", "NA", "2", "3"));
  EXPECT_EQ(read_bytes("f,x\n-,-\nmild,1\n", options).frame.rows, 2);
  EXPECT_THAT(cells_of(read_bytes("x\n1\n\n3\n", knowing({{"x"}})), "x"),
              ElementsAre("1", "NA", "3"));
  EXPECT_THAT(cells_of(read_bytes("id,x\na,1\nb,2\nTotal,3\n", knowing({{"x"}})), "x"),
              ElementsAre("1", "2", "3"));
}

TEST(Known, ATotalThatTheModelCannotTakeKeepsItsPlace) {
  const std::string text = "f,x\na,1.5\nb,2.25\nTotal,3.75\n";
  EXPECT_THAT(cells_of(read_bytes(text, knowing({{"f", Known::factor, {"a", "b"}}, {"x"}})), "x"),
              ElementsAre("1.5", "2.25", "NA"));
  EXPECT_THAT(
      cells_of(read_bytes(text, knowing({{"f", Known::factor, {"a", "b", "Total"}}, {"x"}})), "x"),
      ElementsAre("1.5", "2.25", "3.75"));
}

TEST(Known, TitlesUnitsAndNotesAreNotData) {
  const ReadOptions options = knowing({{"x"}, {"y"}});
  const Data data = read_bytes("New farms,\n,\nx,y\n(m),(kg)\n1,2\n3,4\n,\nSource: us,\n", options);
  EXPECT_THAT(cells_of(data, "y"), ElementsAre("2", "4"));
}

TEST(Known, LevelsAreNotMissingValues) {
  const ReadOptions options = knowing({{"f", Known::factor, {"NA", "none", "mild"}}});
  const Data data = read_bytes("f,x\nnone,1\nNA,2\nN/A,3\n", options);
  EXPECT_THAT(data.frame.at("f").levels, ElementsAre("NA", "none"));
  EXPECT_THAT(values_of(data, "f"), ElementsAre(1, 0, IsNan()));
}

TEST(Known, ASpellingStandsForTheLevelThatAFitWouldMergeItWith) {
  const ReadOptions options = knowing({{"side", Known::factor, {"North", "South"}},
                                       {"gene", Known::factor, {"A/A", "A/a"}},
                                       {"ok", Known::factor, {"FALSE", "TRUE"}},
                                       {"dose", Known::factor, {"1", "2.5"}},
                                       {"part", Known::factor, {"1.1", "1.10"}}});
  const Data data = read_bytes(
      "Side;gene;ok;dose;part\nsouth;a/a;true;1.0;1.10\nNORTH.;A/a;False;2,5;1.1\n"
      "East;A/A;TRUE;-;1.100\n",
      options);
  EXPECT_THAT(cells_of(data, "side"), ElementsAre("South", "North", "East"));
  EXPECT_THAT(cells_of(data, "gene"), ElementsAre("a/a", "A/a", "A/A"));
  EXPECT_THAT(cells_of(data, "ok"), ElementsAre("TRUE", "FALSE", "TRUE"));
  EXPECT_THAT(cells_of(data, "dose"), ElementsAre("1", "2.5", "NA"));
  EXPECT_THAT(cells_of(data, "part"), ElementsAre("1.10", "1.1", "1.100"));
}

TEST(Known, IdentifiersAreKeptAsSpelt) {
  const ReadOptions options = knowing({{"x"}, {"id", Known::identifier}});
  const Data data = read_bytes("id,x\n007,1\n1e3,2\nnull,3\nann,4\nAnn,5\n#REF!,6\n", options);
  EXPECT_THAT(cells_of(data, "id"), ElementsAre("007", "1e3", "null", "ann", "Ann", "#REF!"));
}

TEST(Known, AWordAmongNumbersIsAFaultHoweverCommon) {
  EXPECT_THAT(complaint("x,y\nlow,1\nlow,2\n3,3\n", knowing({{"x"}})),
              AllOf(HasSubstr("'low' in row 2"), HasSubstr("needs a number")));
}

}  // namespace
}  // namespace ridgelab::cli
