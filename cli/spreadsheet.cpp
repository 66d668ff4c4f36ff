#include "cli/spreadsheet.h"

#include <algorithm>
#include <iterator>

#include "cli/read/cells/unicode.h"
#include "cli/zip.h"
#include "io/numbers.h"
#include "io/unicode.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

/// Excel's limits. That on a cell counts UTF-16 units, of which text never has more than bytes.
constexpr std::size_t kMostSheetRows = 1'048'576;
constexpr std::size_t kMostSheetColumns = 16'384;
constexpr std::size_t kMostCellBytes = 32'767;
constexpr std::size_t kLongestSheetName = 31;

constexpr auto kMainSchema = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
constexpr auto kPackageSchema = "http://schemas.openxmlformats.org/package/2006";
constexpr auto kRelationSchema =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

std::string xml_part(std::string_view root, std::string_view schema, std::string_view content) {
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)"
                     R"(<{0} xmlns="{1}"{2}>{3}</{0}>)",
                     root, schema,
                     root == "workbook" ? fmt::format(R"( xmlns:r="{}")", kRelationSchema) : "",
                     content);
}

/// Spreadsheets read "_x0041_" as "A" unless its first underscore is itself written that way.
std::string xml_text(std::string_view text) {
  std::string escaped;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (c == '&' || c == '<' || c == '>' || c == '"') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else if (text.starts_with("_x") && text.size() > 6 && text[6] == '_') {
      escaped += "_x005F_";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

/// Such as "AB12". Both count from 1.
std::string cell_address(std::size_t row, std::size_t column) {
  std::string letters;
  for (; column > 0; column = (column - 1) / 26) {
    letters.insert(0, 1, static_cast<char>('A' + (column - 1) % 26));
  }
  return letters + std::to_string(row);
}

std::string frozen_panes(std::size_t rows, std::size_t columns) {
  if (rows == 0) return "";
  return fmt::format(
      R"(<sheetViews><sheetView workbookViewId="0"><pane xSplit="{}" ySplit="{}" )"
      R"(topLeftCell="{}" activePane="{}" state="frozen"/></sheetView></sheetViews>)",
      columns, rows, cell_address(rows + 1, columns + 1),
      columns == 0 ? "bottomLeft" : "bottomRight");
}

struct Part {
  std::string name;
  std::string_view kind;
  std::string xml;
};

/// Zips the parts with the lists that name them and give their types. The last is the workbook,
/// which refers to the others as rId1, rId2 and so on.
std::string packaged(std::vector<Part> parts) {
  const auto relation = [](std::size_t id, std::string_view kind, std::string_view target) {
    return fmt::format(R"(<Relationship Id="rId{}" Type="{}/{}" Target="{}"/>)", id,
                       kRelationSchema, kind, target);
  };
  std::vector<std::pair<std::string, std::string>> files;
  std::string relations;
  std::string types =
      R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
      R"(<Default Extension="xml" ContentType="application/xml"/>)";
  for (Part& part : parts) {
    files.emplace_back("xl/" + part.name, std::move(part.xml));
    if (files.size() < parts.size()) relations += relation(files.size(), part.kind, part.name);
    types += fmt::format(R"(<Override PartName="/xl/{}" ContentType="application/)"
                         R"(vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"/>)",
                         part.name, part.kind);
  }
  const std::string schema = fmt::format("{}/relationships", kPackageSchema);
  files.emplace_back("xl/_rels/workbook.xml.rels", xml_part("Relationships", schema, relations));
  files.emplace_back("_rels/.rels", xml_part("Relationships", schema,
                                             relation(1, "officeDocument", "xl/workbook.xml")));
  files.emplace_back("[Content_Types].xml",
                     xml_part("Types", fmt::format("{}/content-types", kPackageSchema), types));
  // Programs that tell a file's type from its first bytes look for these last parts there.
  std::ranges::reverse(files);
  return zipped(files);
}

}  // namespace

std::string_view Spreadsheet::fitting_part(std::string_view text) {
  return head_of(text, kMostCellBytes);
}

void Spreadsheet::start_sheet(const std::string& name, const std::vector<double>& widths,
                              std::size_t frozen_rows, std::size_t frozen_columns) {
  const bool allowed = !name.empty() && name.size() <= kLongestSheetName &&
                       name == io::printable(name) &&
                       name.find_first_of(R"([]:*?/\')") == std::string::npos &&
                       std::ranges::count(sheets_, name, &Worksheet::name) == 0;
  sheets_.push_back({allowed ? name : fmt::format("Sheet{}", sheets_.size() + 1)});
  std::string& xml = sheets_.back().xml;
  xml = frozen_panes(frozen_rows, frozen_columns) + "<cols>";
  for (std::size_t j = 0; j < widths.size(); ++j) {
    xml +=
        fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", j + 1, widths[j]);
  }
  xml += "</cols><sheetData>";
}

void Spreadsheet::start_row() {
  Worksheet& sheet = sheets_.back();
  if (sheet.column > 0) sheet.xml += "</row>";
  sheet.column = 0;
  ++sheet.row;
}

void Spreadsheet::advance(std::size_t cells) {
  Worksheet& sheet = sheets_.back();
  if (sheet.row > kMostSheetRows || sheet.column + cells > kMostSheetColumns) {
    refuse("table '{}' is too large for a workbook; write CSV", sheet.name);
  }
  if (sheet.column == 0)
    fmt::format_to(std::back_inserter(sheet.xml), R"(<row r="{}">)", sheet.row);
  sheet.column += cells;
}

std::string& Spreadsheet::start_cell(const CellStyle& style) {
  advance(1);
  Worksheet& sheet = sheets_.back();
  // Style 0 is that of the cells that were never written.
  const std::size_t place = styles_.try_emplace(style, styles_.size() + 1).first->second;
  fmt::format_to(std::back_inserter(sheet.xml), R"(<c r="{}" s="{}")",
                 cell_address(sheet.row, sheet.column), place);
  return sheet.xml;
}

void Spreadsheet::add_number(double value, const CellStyle& style) {
  std::string& xml = start_cell(style).append("><v>");
  io::append_exact(xml, value);
  xml += "</v></c>";
}

void Spreadsheet::add_text(std::string_view text, const CellStyle& style, std::size_t span) {
  if (text.empty()) return advance(span);
  const auto [entry, is_new] =
      strings_.try_emplace(std::string(fitting_part(text)), strings_.size());
  if (is_new) {
    strings_xml_ += R"(<si><t xml:space="preserve">)" + xml_text(entry->first) + "</t></si>";
  }
  start_cell(style) += fmt::format(R"( t="s"><v>{}</v></c>)", entry->second);
  if (span == 1) return;
  Worksheet& sheet = sheets_.back();
  sheet.merged_cells +=
      fmt::format(R"(<mergeCell ref="{}:{}"/>)", cell_address(sheet.row, sheet.column),
                  cell_address(sheet.row, sheet.column + span - 1));
  // A border is drawn only along the merged cells that have it themselves.
  for (std::size_t j = 1; j < span; ++j) start_cell(style) += "/>";
}

std::string Spreadsheet::styles_xml() const {
  std::vector<const CellStyle*> ordered(styles_.size());
  for (const auto& [style, place] : styles_) ordered[place - 1] = &style;
  // Lower numbers belong to the built-in formats, of which 49 is text.
  constexpr std::size_t first_format = 164;
  std::map<std::string, std::size_t> formats{{"@", 49}};
  std::string patterns;
  std::string cells = R"(<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>)";
  for (const CellStyle* style : ordered) {
    const auto [format, is_new] =
        formats.try_emplace(style->pattern, first_format + formats.size());
    if (is_new) {
      patterns += fmt::format(R"(<numFmt numFmtId="{}" formatCode="{}"/>)", format->second,
                              xml_text(style->pattern));
    }
    cells += fmt::format(
        R"(<xf numFmtId="{}" fontId="{:d}" fillId="0" borderId="{:d}" xfId="0" applyNumberFormat="1" )"
        R"(applyFont="1" applyBorder="1" applyAlignment="1"><alignment horizontal="{}"/></xf>)",
        format->second, style->bold, style->underlined, style->alignment);
  }
  if (!patterns.empty()) {
    patterns = fmt::format(R"(<numFmts count="{}">{}</numFmts>)", formats.size() - 1, patterns);
  }
  return xml_part(
      "styleSheet", kMainSchema,
      fmt::format(
          R"({0}<fonts count="2"><font>{1}</font><font><b/>{1}</font></fonts>)"
          R"(<fills count="2"><fill><patternFill patternType="none"/></fill>)"
          R"(<fill><patternFill patternType="gray125"/></fill></fills>)"
          R"(<borders count="2"><border><left/><right/><top/><bottom/><diagonal/></border>)"
          R"(<border><left/><right/><top/><bottom style="thin"/><diagonal/></border></borders>)"
          R"(<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>)"
          R"(<cellXfs count="{2}">{3}</cellXfs>)"
          R"(<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>)",
          patterns, R"(<sz val="11"/><name val="Calibri"/>)", ordered.size() + 1, cells));
}

std::string Spreadsheet::finish() {
  std::vector<Part> parts;
  std::string tabs;
  for (Worksheet& sheet : sheets_) {
    std::string xml = std::move(sheet.xml);
    xml += sheet.column > 0 ? "</row></sheetData>" : "</sheetData>";
    if (!sheet.merged_cells.empty()) xml += "<mergeCells>" + sheet.merged_cells + "</mergeCells>";
    const std::size_t number = parts.size() + 1;
    parts.push_back({fmt::format("worksheets/sheet{}.xml", number), "worksheet",
                     xml_part("worksheet", kMainSchema, xml)});
    tabs += fmt::format(R"(<sheet name="{0}" sheetId="{1}" r:id="rId{1}"/>)", xml_text(sheet.name),
                        number);
  }
  parts.push_back({"styles.xml", "styles", styles_xml()});
  parts.push_back(
      {"sharedStrings.xml", "sharedStrings", xml_part("sst", kMainSchema, strings_xml_)});
  const std::string book = "<bookViews><workbookView/></bookViews><sheets>" + tabs + "</sheets>";
  parts.push_back({"workbook.xml", "sheet.main", xml_part("workbook", kMainSchema, book)});
  return packaged(std::move(parts));
}

}  // namespace ridgelab::cli
