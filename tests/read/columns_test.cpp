#include "tests/read/support.h"

namespace ridgelab::cli {
namespace {

TEST(Columns, AStrayWordFaultsOnlyItsColumn) {
  const std::string text = "Prices\n\nprice,y\n1.5,1\n4..5,2\n3.5,3\n";
  EXPECT_THAT(complaint(text), AllOf(HasSubstr("'price'"), HasSubstr("'4..5' in row 5")));
  EXPECT_THAT(values_of(read_bytes(text), "y"), ElementsAre(1, 2, 3));
  EXPECT_THAT(values_of(read_bytes(text, {.missing = {"4..5"}}), "price"),
              ElementsAre(1.5, IsNan(), 3.5));
  EXPECT_THAT(read_bytes(text, {.text = {"Price"}}).frame.at("price").levels,
              ElementsAre("1.5", "3.5", "4..5"));
}

TEST(Columns, ASlipInTheFirstOrLastRowIsNotTakenForANote) {
  EXPECT_THAT(complaint("x,y\nabc,1\n2,2\n3,3\n"), HasSubstr("'abc' in row 2"));
  EXPECT_THAT(complaint("x,y\n1,1\n2,2\nabc,3\n"), HasSubstr("'abc' in row 4"));
  EXPECT_THAT(complaint("g,y\na,1..5\nb,2\na,3\n"), HasSubstr("'1..5' in row 2"));
  EXPECT_THAT(complaint("x,y\n<0.1,<5\n1,2\n3,4\n"), HasSubstr("'<0.1' in row 2"));
  EXPECT_THAT(complaint("x\n1\n2\nabc\n"), HasSubstr("'abc' in row 4"));
}

TEST(Columns, ValuesThatCannotBeUsedAreNamed) {
  EXPECT_THAT(complaint("x,y\n1,1\n2,-inf\n"), HasSubstr("infinite value '-inf' in row 3"));
  EXPECT_THAT(complaint("x,y\n1,1.5\n2,1.5e999\n"), HasSubstr("infinite"));
  EXPECT_THAT(complaint("x,y\n1,1\n2,#DIV/0!\n"), HasSubstr("error '#DIV/0!'"));
  EXPECT_THAT(complaint("x,y\n1,1.5\n2,2.5\n3,01-May-24\n"), HasSubstr("'01-May-24'"));
  EXPECT_THAT(complaint("x,y\n1,5\n2,7%\n"), HasSubstr("differ in their unit"));
  EXPECT_THAT(complaint("x,y\n1,$5\n2,€7\n"), HasSubstr("differ in their unit"));
  EXPECT_THAT(complaint("x,y\n1,71.5 kg\n2,80 kg\n"), HasSubstr("remove the unit"));
  EXPECT_THAT(complaint("x,x\n1,2\n"), HasSubstr("both named 'x'"));
  EXPECT_EQ(complaint("x,dose\n1,5 mg\n2,10 mg\n3,5 mg\n4,10 mg\n"), "");
}

TEST(Columns, FullWidthDigitsAreNumbers) {
  EXPECT_THAT(values_of(read_bytes("x,y\n－８３．５,1\n２,2\n"), "x"), ElementsAre(-83.5, 2));
}

TEST(Columns, MissingValues) {
  const Data data =
      read_bytes("x,g,y\n1,None,NA\n2,Na,-\n3,NA,.b\n4,b,-99.0\n5,,7\n", {.missing = {"-99"}});
  EXPECT_THAT(values_of(data, "y"), ElementsAre(IsNan(), IsNan(), IsNan(), IsNan(), 7));
  EXPECT_THAT(values_of(data, "g"), ElementsAre(1, 0, IsNan(), 2, IsNan()));
}

TEST(Columns, TheDecimalMarkComesFromTheColumnThenTheFile) {
  EXPECT_THAT(values_of(read_bytes("x;y\n1.234;1,234\n2;2,5\n"), "x"), ElementsAre(1234, 2));
  EXPECT_THAT(values_of(read_bytes("x,y\n\"1,234\",1.5\n2,2\n"), "x"), ElementsAre(1234, 2));
  EXPECT_THAT(values_of(read_bytes("x,y\n1.234,1\n2,2\n"), "x"), ElementsAre(1.234, 2));
  EXPECT_THAT(complaint("x;y\n1.234;1\n2;2\n"),
              AllOf(HasSubstr("'1.234'"), HasSubstr("--decimal")));
  EXPECT_THAT(complaint("x\ty\n1,234\t1\n2\t2\n"), HasSubstr("--decimal"));
  EXPECT_THAT(values_of(read_bytes("x;y\n1.234;1\n", {.decimal = ","}), "x"), ElementsAre(1234));
  EXPECT_THAT(complaint("x;y\n1.5;1\n2,5;2\n"), HasSubstr("differ in the decimal mark"));
  EXPECT_THAT(complaint("x;y\n1.5;1\n", {.decimal = ","}), HasSubstr("goes against"));
}

TEST(Columns, TheOrderOfDayAndMonthIsNeverGuessed) {
  const std::string text = "day,y\n01/02/1970,1\n01/03/1970,2\n";
  EXPECT_THAT(complaint(text), HasSubstr("--date-order"));
  EXPECT_THAT(values_of(read_bytes(text, {.date_order = "mdy"}), "day"), ElementsAre(1, 2));
  EXPECT_THAT(values_of(read_bytes(text + "13/01/1970,3\n"), "day"), ElementsAre(31, 59, 12));
  EXPECT_EQ(read_bytes(text).frame.at("day").kind, Column::Kind::date);
}

TEST(Columns, SpansOfYearsAreDatesUnlessTheyRecur) {
  const auto years = [](const std::vector<std::string>& cells) {
    std::string text = "year,y\n";
    for (const std::string& cell : cells) text += cell + ",1\n";
    return read_bytes(text);
  };
  EXPECT_THAT(values_of(years({"1999-00", "2000-01", "FY 2001/2002", "2012–13"}), "year"),
              ElementsAre(10592, 10957, 11323, 15340));
  EXPECT_THAT(values_of(years({"2001-01", "2001-02"}), "year"), ElementsAre(11323, 11354));
  EXPECT_THAT(years({"2010-11", "2009-10", "2010-11"}).frame.at("year").levels,
              ElementsAre("2009-10", "2010-11"));
  EXPECT_THAT(years({"2012-01", "2012-13"}).frame.at("year").fault, HasSubstr("span of years"));
}

TEST(Columns, SlipsOfCaseAreOneLevelButCodesAreNot) {
  const Data data = read_bytes(
      "side,gene,ok,café,y\nSouth,AA,true,é,1\nsouth,Aa,False,e\u0301,2\nSouth,aa,TRUE,é,3\n");
  EXPECT_THAT(data.frame.at("side").levels, ElementsAre("South"));
  EXPECT_THAT(data.frame.at("gene").levels, ElementsAre("AA", "Aa", "aa"));
  EXPECT_THAT(data.frame.at("ok").levels, ElementsAre("FALSE", "TRUE"));
  EXPECT_THAT(data.frame.at("café").levels, ElementsAre("é"));
  EXPECT_THAT(note_codes(data), ElementsAre("levels_merged", "levels_kept_apart"));
}

TEST(Columns, OnlyOrdinaryWordsAreMergedOnCase) {
  const auto levels = [](const std::vector<std::string>& spellings, ReadOptions options = {}) {
    std::string text = "g,y\n";
    for (const std::string& spelling : spellings) text += spelling + ",1\n";
    return read_bytes(text, std::move(options)).frame.at("g").levels.size();
  };
  for (const std::vector<std::string>& codes :
       std::vector<std::vector<std::string>>{{"A/A", "A/a", "a/a"},
                                             {"AAA", "Aaa"},
                                             {"AABB", "aabb"},
                                             {"AABBCC", "aabbcc"},
                                             {"ABC", "abc"},
                                             {"Type A", "Type a"},
                                             {"TP53", "Tp53"},
                                             {"1 mM", "1 MM"},
                                             {"R-R", "R-r", "r-r"}}) {
    EXPECT_EQ(levels(codes), codes.size()) << codes[0];
  }
  for (const std::vector<std::string>& slips :
       std::vector<std::vector<std::string>>{{"South", "south", "SOUTH", "South."},
                                             {"No", "no"},
                                             {"New York", "new york"},
                                             {"Type A", "type a"},
                                             {"Île", "île", "ÎLE"}}) {
    EXPECT_EQ(levels(slips), 1U) << slips[0];
  }
  EXPECT_EQ(levels({"South", "south"}, {.text = {"g"}}), 2U);
}

}  // namespace
}  // namespace ridgelab::cli
