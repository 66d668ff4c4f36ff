#include "tests/read/support.h"

namespace ridgelab::cli {
namespace {

using namespace std::string_literals;

TEST(Text, EveryFormGivesTheSameFrame) {
  const std::string rows = "1.5,a,10\n2.25,b,2000\n-3,a,30\n";
  const std::string clean = "x,g,y\n" + rows;
  for (const std::string& text : std::vector<std::string>{
           "x,g,y\r\n1.5,a,10\r2.25,b,2000\n-3,a,30",
           "\ufeff\"x\", \"g\" , y \n\"1.5\", a ,10\n\n,,\n2.25,\"b\",\"2,000\"\n  \n-3,a,30\n\x1a",
           "x;g;y;\n1,5;a;10;\n2,25;b;2.000;\n-3;a;30;\n;;;\n",
           "x,g,y\n1.5,a,10,\n2.25,b,2000,\n-3,a,30,\n",
           "x\tg\ty\n1,5\ta\t10\n2,25\tb\t2 000\n-3\ta\t30\n",
           "   x  g    y\n 1.5  a   10 \n2.25\tb 2000\n  -3  a   30\n",
           "x g y\n1,5 a 10\n2,25 b 2000\n-3 a 30\n",
           "| x | g | y |\n|---|---|---|\n| 1.5 | a | 10 |\n| 2.25 | b | 2000 |\n| -3 | a | 30 |\n",
           "x,g,y,,\n1.5,a,10,,\n2.25,b,2000,check,7\n-3,a,30,,\n",
           "sep=,\n" + clean,
           "Yield, 2020\n\n" + clean + "\nSource: a survey, 2021\nAll rights reserved\n",
           "Yield by farm, year, and crop\n\n" + clean,
           "# made by a, b, and c\n" + clean,
           "Exported,2024-01-01\nRows,3\n\n" + clean,
           "Inputs,,Output\n" + clean,
           "x,g,y\n(m),,(kg)\n" + rows,
           "x,g,y\n-,-,-\n" + rows,
           clean + "0.75,Total,2040\n",
           clean + "Total,,2040\nMean,,680\n",
           "\"\",x,g,y\n1,1.5,a,10\n2,2.25,b,2000\n3,-3,a,30\n",
           "x g y\n1947 1.5 a 10\n7 2.25 b 2000\n85 -3 a 30\n",
           "# x g y\n1.5 a 10\n2.25 b 2000\n-3 a 30\n",
           "x g y\nr1 1.5 a 10\nr2 2.25 b 2000\nr3 -3 a 30\n"}) {
    SCOPED_TRACE(text);
    ASSERT_EQ(complaint(text), "");
    EXPECT_EQ(dump(read_bytes(text).frame),
              "x 0 [] 1.5 2.25 -3\ng 2 [a|b|] a b a\ny 0 [] 10 2000 30\n");
  }
}

TEST(Text, SignsAndNumbersInProseDoNotDelimit) {
  for (const char* rows :
       {"a,\"Of 0.2, 0.5 and 8 rows\"\nb,\"All 1, or 2\"\nc,\"No 3, 4\"\n",
        "a,\"x; y\"\nb,\"p; 3; q\"\nc,\"r | 4; s\"\n", "\"x; y\",a\n\"p; 3; q\",b\n\"4; r\",c\n",
        "a,has 2 cats\nb,took 3 of the 4\nc,aged 7\n"}) {
    SCOPED_TRACE(rows);
    const Frame frame = read_bytes("main topic,remark\n"s + rows).frame;
    EXPECT_EQ(frame.rows, 3);
    ASSERT_EQ(frame.columns.size(), 2U);
    EXPECT_EQ(frame.columns[1].name, "remark");
  }
}

TEST(Text, SkippedRowsAreNoted) {
  EXPECT_THAT(note_codes(read_bytes("x,y\n1,2\n3,4\n")), IsEmpty());
  EXPECT_THAT(note_codes(read_bytes("Title\nx,y\n1,2\n3,4\nTotal,6\n")),
              ElementsAre("rows_skipped", "rows_skipped"));
}

TEST(Text, DataThatResemblesANoteIsKept) {
  EXPECT_EQ(read_bytes("sex,y\nMale,1\nTotal,2\nMale,3\nTotal,4\n").frame.rows, 4);
  EXPECT_EQ(read_bytes("grade,y\ngood,1\ngood,2\npoor,3\naverage,4\n").frame.rows, 4);
  EXPECT_EQ(read_bytes("state,x,y\nOhio,,\nIowa,1,2\nUtah,3,4\nMaine,,\n").frame.rows, 4);
  EXPECT_EQ(read_bytes("state,x,y\nOhio,1,2\nIowa,1,2\n\nUtah,3,4\n").frame.rows, 3);
  EXPECT_EQ(
      read_bytes("a,b,c,d,y\n1,,,,\nNA,NA,NA,NA,NA\n1,2,3,4,5\n2,3,4,5,6\n3,4,5,6,7\n").frame.rows,
      5);
}

TEST(Text, TotalsNeedNoLabel) {
  const std::string rows = "x,y\n1,0.1\n2,0.2\n4,1.3\n8,4\n";
  EXPECT_EQ(read_bytes(rows + "15,5.6\n").frame.rows, 4);
  EXPECT_EQ(read_bytes(rows + "15,5.7\n").frame.rows, 5);
}

TEST(Text, Headers) {
  EXPECT_THAT(values_of(read_bytes("octane,900,902\n85,0.1,0.2\n86,0.3,0.4\n"), "902"),
              ElementsAre(0.2, 0.4));
  EXPECT_THAT(values_of(read_bytes("GDP\nland,2019,2020\nPeru,1,2\nChad,3,4\n"), "2019"),
              ElementsAre(1, 3));
  EXPECT_THAT(complaint("1,2\n3,4\n"), HasSubstr("--header 0"));
  EXPECT_THAT(complaint("5.1,3.5,setosa\n4.9,3.0,setosa\n"), HasSubstr("--header 0"));
  EXPECT_THAT(values_of(read_bytes("1,2\n3,4\n", {.header = 0}), "V2"), ElementsAre(2, 4));
  EXPECT_THAT(values_of(read_bytes("a;b\n7;8\nx,y\n3,4\n", {.header = 3}), "y"), ElementsAre(4));
  EXPECT_THAT(values_of(read_bytes("x\n1,5\n2,5\n"), "x"), ElementsAre(1.5, 2.5));
  EXPECT_THAT(values_of(read_bytes("x,,y\n1,2,3\n"), "V2"), ElementsAre(2));
}

TEST(Text, NamesMayTakeTwoRows) {
  const auto names = [](const std::string& head) {
    std::string all;
    const Data data = read_bytes(head + "1,2,3,4,5\n6,7,8,9,0\n");
    for (const Column& column : data.frame.columns) all += column.name + "|";
    return all;
  };
  EXPECT_EQ(names("y,Weather,,Soil,\n,rain,temp,ph,clay\n"), "y|rain|temp|ph|clay|");
  EXPECT_EQ(names("y,Wheat,,Rye,\n,area,price,area,price\n"),
            "y|Wheat area|Wheat price|Rye area|Rye price|");
}

TEST(Text, Quotes) {
  const Data data = read_bytes("g,y\n\"a,\"\"b\"\"\r\nc\",1\n5\" pipe,2\n\"so\" called,3\n");
  EXPECT_THAT(data.frame.at("g").levels, ElementsAre("\"so\" called", "5\" pipe", "a,\"b\"\nc"));
  EXPECT_THAT(complaint("g,y\na,1\n\"b,2\nc,3\n"), HasSubstr("row 3 of the file opens a quote"));
  EXPECT_THAT(complaint("g,y\na,1\n\"b,2\n\"c\",3\n"),
              HasSubstr("row 3 of the file opens a quote"));
}

TEST(Text, BackslashesEscapeQuotesOnlyWhereTheyMust) {
  const Data data = read_bytes(R"("g" "y"
"say \"hi\"" 1
"C:\" 2
"a \"b\" c" 3
)");
  EXPECT_THAT(data.frame.at("g").levels, ElementsAre("C:\\", R"(a "b" c)", R"(say "hi")"));
}

TEST(Text, ARowOfAnotherLengthIsRefused) {
  EXPECT_THAT(complaint("x,y\n1,2\n3,4,5\n6,7\n"), HasSubstr("row 3 of the file has 3 fields"));
  EXPECT_THAT(complaint("x,y,z\n1,2,3\n4,5,6\n7,8"), HasSubstr("row 4 of the file has 2 fields"));
  EXPECT_THAT(complaint("x y z\n1 2 3\n4 5 6\n7 8 \n1 2 3\n"),
              HasSubstr("row 4 of the file has 2 fields"));
  EXPECT_THAT(complaint("x,y\n7,2,5\n3,4,5\n6,7,5\n"), HasSubstr("row 2 of the file has 3 fields"));
}

TEST(Text, Encodings) {
  EXPECT_THAT(values_of(read_bytes("x;temp \xb0"
                                   "C\n1;2\n"),
                        "temp °C"),
              ElementsAre(2));
  EXPECT_THAT(values_of(read_bytes("\xff\xfe\xe9\0\t\0y\0\n\0"
                                   "1\0\t\0"
                                   "2\0"s),
                        "é"),
              ElementsAre(1));
  EXPECT_THAT(values_of(read_bytes("\xfe\xff\0\xe9\0\t\0y\0\n\0"
                                   "1\0\t\0"
                                   "2"s),
                        "é"),
              ElementsAre(1));
  EXPECT_THAT(values_of(read_bytes("\xb3,y\n1,2\n", {.encoding = "windows-1250"}), "ł"),
              ElementsAre(1));
  EXPECT_THAT(complaint("\xb3,y\n1,2\n", {.encoding = "utf-8"}), HasSubstr("byte 1"));
  EXPECT_THAT(complaint("x,y\n1,2\n", {.encoding = "elvish"}), HasSubstr("unknown encoding"));
}

TEST(Text, ACodePageIsReadRightOrAMessageNamesTheOption) {
  struct Case {
    std::string encoding, bytes, name;
    bool detected;
  };
  for (const auto& [encoding, bytes, name, detected] : std::vector<Case>{
           {"cp1252", "Gr\366\337e der Fl\344che", "Größe der Fläche", true},
           {"cp1252", "P\352che", "Pêche", false},
           {"cp1252", "Malm\366 \305rhus", "Malmö Århus", false},
           {"cp1250", "d\263ugo\234\346", "długość", false},
           {"cp932", "\202\244\202\350\202\240\202\260\202\314\215\207\214v\213\340\212z",
            "うりあげの合計金額", true},
           {"cp932", "\202\244\202\350\202\240\202\260\202\314\215\207\214v\213\340\212z\207@",
            "うりあげの合計金額①", false},
           {"cp874", "\302\315\264\242\322\302\242\315\247\250\321\247\313\307\321\264",
            "ยอดขายของจังหวัด", true},
       }) {
    SCOPED_TRACE(name);
    const std::string text = bytes + ",y\n1,2\n";
    EXPECT_THAT(values_of(read_bytes(text, {.encoding = encoding}), name), ElementsAre(1));
    if (detected) {
      EXPECT_THAT(values_of(read_bytes(text), name), ElementsAre(1));
    }
    std::string message = complaint(text);
    if (message.empty()) {
      EXPECT_THAT(values_of(read_bytes(text), "y"), ElementsAre(2));
      message = read_bytes(text).notes.at(0).message;
    }
    EXPECT_THAT(message, HasSubstr("--encoding"));
  }
}

TEST(Text, Limits) {
  EXPECT_THAT(complaint("g,y\na,1\n" + std::string(longest_field + 1, 'b') + ",2\n"),
              HasSubstr("row 3 of the file has a field longer"));
  std::string names = "y";
  for (std::size_t j = 0; j < most_columns; ++j) names += ",x";
  EXPECT_THAT(complaint(names), HasSubstr("more than 100000 columns"));
  EXPECT_THROW(require_memory(1e18), InputError);
  EXPECT_THROW(require_expansion(megabyte, 1000 * megabyte), InputError);
}

}  // namespace
}  // namespace ridgelab::cli
