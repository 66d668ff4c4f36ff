#include "cli/read/workbook/workbook.h"
#include "cli/zip.h"
#include "tests/read/support.h"

namespace ridgelab::cli {
namespace {

std::string sheet_xml(const std::vector<std::string>& rows) {
  std::string xml = "<worksheet><sheetData>";
  for (const std::string& row : rows) xml += "<row>" + row + "</row>";
  return xml + "</sheetData></worksheet>";
}

std::string text_cell(const std::string& text) {
  return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
}

/// A cover page, a hidden sheet and two tables, whose y is the sheet's position.
std::string four_sheets() {
  const auto table = [](const std::string& y) {
    return sheet_xml({text_cell("x") + text_cell("y"), "<c><v>0</v></c><c><v>" + y + "</v></c>"});
  };
  return zipped(
      {{"_rels/.rels",
        "<Relationships><Relationship Id='r' Type='a/officeDocument' "
        "Target='/xl/book.xml'/></Relationships>"},
       {"xl/_rels/book.xml.rels",
        "<Relationships><Relationship Id='a' Target='1.xml'/><Relationship Id='b' Target='2.xml'/>"
        "<Relationship Id='c' Target='/xl/3.xml'/><Relationship Id='d' "
        "Target='../4.xml'/></Relationships>"},
       {"xl/book.xml",
        "<x:workbook><x:sheets><x:sheet name='Cover' r:id='a'/><x:sheet name='Old' state='hidden' "
        "r:id='b'/>"
        "<x:sheet name='Wheat' r:id='c'/><x:sheet name='Barley' "
        "r:id='d'/></x:sheets></x:workbook>"},
       {"xl/1.xml", sheet_xml({text_cell("About the survey")})},
       {"xl/2.xml", table("2")},
       {"xl/3.xml", table("3")},
       {"4.xml", table("4")}});
}

/// The column x, holding the given cells.
Data column_of(std::vector<std::string> cells, bool from_1904 = false) {
  const Lookups lookups(
      "<sst><si><r><t>rich</t></r><r><t> "
      "</t></r><r><t>te_x0078_t</t></r><rPh><t>no</t></rPh></si></sst>",
      "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='d/m/yy'/>"
      "<numFmt numFmtId='165' formatCode='[Red]0.0\"days\"'/></numFmts><cellXfs><xf numFmtId='0'/>"
      "<xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='165'/>"
      "<xf numFmtId='34'/><xf numFmtId='81'/></cellXfs></styleSheet>",
      from_1904);
  for (std::string& cell : cells) cell.insert(0, "<c><v>1</v></c>");
  cells.insert(cells.begin(), text_cell("y") + text_cell("x"));
  return Sheet(sheet_xml(cells), lookups).read({});
}

TEST(Workbook, TheChoiceOfSheet) {
  const std::string book = four_sheets();
  EXPECT_THAT(values_of(read_bytes(book), "y"), ElementsAre(3));
  EXPECT_THAT(read_bytes(book).notes.at(0).message,
              AllOf(HasSubstr("'Wheat'"), HasSubstr("'Barley'")));
  EXPECT_THAT(values_of(read_bytes(book, {.sheet = "barley"}), "y"), ElementsAre(4));
  EXPECT_THAT(values_of(read_bytes(book, {.sheet = "2"}), "y"), ElementsAre(2));
  EXPECT_THAT(complaint(book, {.sheet = "Barly"}), HasSubstr("did you mean 'Barley'"));
}

TEST(Workbook, Cells) {
  EXPECT_THAT(values_of(column_of({"<c s='3'><v>1.234</v></c>", "<c><f>1+1</f><v>2</v></c>",
                                   text_cell("3.5"), "<c t='e'><v>#N/A</v></c>", ""}),
                        "x"),
              ElementsAre(1.234, 2, 3.5, IsNan(), IsNan()));
  EXPECT_THAT(column_of({"<c t='s'><v>0</v></c>", "<c t='b'><v>1</v></c>",
                         "<c t='str'><f>A1</f><v>a</v></c>"})
                  .frame.at("x")
                  .levels,
              ElementsAre("TRUE", "a", "rich text"));
  EXPECT_THAT(values_of(column_of({"<c s='1'><v>25569</v></c>", "<c s='2'><v>25570.5</v></c>",
                                   "<c t='d'><v>1970-01-03T00:00:00</v></c>"}),
                        "x"),
              ElementsAre(0, 1.5, 2));
  EXPECT_THAT(values_of(column_of({"<c s='1'><v>24107</v></c>"}, true), "x"), ElementsAre(0));
  EXPECT_THAT(column_of({"<c><v>1</v></c>", "<c t='e'><v>#REF!</v></c>"}).frame.at("x").fault,
              HasSubstr("'#REF!' in row 3"));
}

TEST(Workbook, DatesAndTimesOfEveryLocale) {
  EXPECT_THAT(values_of(column_of({"<c s='4'><v>25569</v></c>", "<c s='5'><v>25570</v></c>"}), "x"),
              ElementsAre(0, 1));
  EXPECT_THAT(
      values_of(column_of({"<c t='d'><v>06:00:00</v></c>", "<c t='d'><v>T18:00:00</v></c>"}), "x"),
      ElementsAre(0.25, 0.75));
}

TEST(Workbook, EscapesAreDecoded) {
  EXPECT_THAT(cells_of(column_of({text_cell("caf_x00E9_"), text_cell("_xD83C__xDF3E__x6771_"),
                                  text_cell("_x005F_x0041_"), text_cell("a_xD83C_ _x12")}),
                       "x"),
              ElementsAre("café", "🌾東", "_x0041_", "a_xD83C_ _x12"));
}

TEST(Workbook, AFormulaWithNoResultFaultsOnlyItsColumn) {
  const Data data = column_of({"<c><f>1+1</f></c>", "<c><v>3</v></c>"});
  EXPECT_THAT(data.frame.at("x").fault,
              AllOf(HasSubstr("'=1+1' in row 2"), HasSubstr("no saved result")));
  EXPECT_THAT(values_of(data, "y"), ElementsAre(1, 1));
}

TEST(Workbook, ACellMergedDownHoldsForEachRow) {
  std::string xml = sheet_xml(
      {text_cell("side") + text_cell("Weather"), "<c/>" + text_cell("rain") + text_cell("temp"),
       text_cell("North") + "<c><v>1</v></c><c><v>2</v></c>", "<c/><c><v>3</v></c><c><v>5</v></c>",
       "", "<c/><c><v>7</v></c><c><v>4</v></c>"});
  xml.insert(xml.find("</worksheet>"),
             "<mergeCells><mergeCell ref='A1:A2'/><mergeCell ref='B1:C1'/><mergeCell "
             "ref='A3:A4'/></mergeCells>");
  const Lookups lookups("", "", false);
  const Sheet sheet(xml, lookups);
  EXPECT_THAT(cells_of(sheet.read({}), "side"), ElementsAre("North", "North", "NA"));
  EXPECT_THAT(cells_of(sheet.read({.known = std::vector<KnownColumn>{{"temp"}}}), "temp"),
              ElementsAre("2", "5", "NA", "4"));
}

TEST(Workbook, Refusals) {
  EXPECT_THROW(column_of({"<c t='s'><v>1</v></c>"}), InputError);
  EXPECT_THROW(column_of({"<c r='ZZZZZZ1'><v>1</v></c>"}), InputError);
  std::vector<std::string> sparse(300);
  sparse.emplace_back("<c r='XFD302'><v>1</v></c>");
  EXPECT_THAT([&] { column_of(sparse); },
              testing::ThrowsMessage<InputError>(HasSubstr("empty cells")));
  EXPECT_THAT(complaint(zipped({{"content.xml", "<a/>"}})), HasSubstr(".ods"));
  EXPECT_THAT(complaint(zipped({{"data.csv", "x\n1\n"}})), HasSubstr("not an Excel workbook"));
}

TEST(Workbook, APartWithTheWrongChecksumIsRefused) {
  std::string book = zipped({{"_rels/.rels", "<Relationships/>"}});
  constexpr std::size_t local_checksum = 14;
  constexpr std::size_t central_checksum = 16;
  book[local_checksum] ^= 1;
  book[book.find("PK\1\2") + central_checksum] ^= 1;
  EXPECT_THAT(complaint(book), HasSubstr("cannot be unpacked"));
}

TEST(Workbook, APartThatClaimsToBeHugeIsRefusedUnread) {
  std::string book = zipped({{"_rels/.rels", "<Relationships/>"}});
  constexpr std::size_t offset_of_size = 24;
  book.replace(book.find("PK\1\2") + offset_of_size, 4, "\x7f\x7f\x7f\x7f");
  EXPECT_THAT(complaint(book), HasSubstr("times its size"));
}

}  // namespace
}  // namespace ridgelab::cli
