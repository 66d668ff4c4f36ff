#include "cli/read/workbook/sheet.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>

#include "base/text.h"
#include "cli/read/cells/date.h"
#include "cli/read/cells/numeral.h"
#include "cli/read/cells/unicode.h"
#include "cli/read/limits.h"
#include "cli/read/table/assemble.h"
#include "cli/read/workbook/archive.h"

namespace ridgelab::cli {
namespace {

/// Control characters are stored as "_x000D_", and an underscore that would start one as "_x005F_".
std::string unescaped(std::string text) {
  constexpr std::size_t length = 7;
  for (auto at = text.find("_x00"); at != std::string::npos; at = text.find("_x00", at + 1)) {
    if (at + length > text.size() || text[at + length - 1] != '_') continue;
    unsigned code = 0;
    const char* digits = text.data() + at + 4;
    if (std::from_chars(digits, digits + 2, code, 16).ptr != digits + 2 || code >= 0x80) continue;
    text.replace(at, length, code == '\r' ? 0 : 1, static_cast<char>(code));
  }
  return text;
}

std::string checked_text(const std::string& raw) {
  if (raw.size() > longest_field)
    refuse("a cell is longer than {} MB, the limit", longest_field / megabyte);
  if (!is_utf8(raw)) refuse("the workbook is damaged: a cell holds bytes that are not text");
  return std::string(stripped(unescaped(raw)));
}

std::string rich_text(pugi::xml_node item) {
  std::string text = item.child_value("t");
  for (const pugi::xml_node run : item.children("r")) text += run.child_value("t");
  return checked_text(text);
}

/// A time of day or a duration alone stays a number of days.
bool shows_date(int id, std::string_view code) {
  if (code.empty()) {
    return (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) || id == 36 ||
           (id >= 50 && id <= 58);
  }
  std::string letters;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] == '"' || code[i] == '[') {
      i = std::min(code.find(code[i] == '[' ? ']' : '"', i + 1), code.size());
    } else if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else {
      letters += code[i];
    }
  }
  letters = folded(letters);
  return letters.find_first_of("dy") != std::string::npos ||
         letters.find("mmm") != std::string::npos;
}

double serial_to_days(double serial, bool from_1904) {
  if (from_1904) return serial + day_number(1904, 1, 1);
  // Excel counts a 29 February 1900, as serial number 60.
  return serial + day_number(1899, 12, serial < 60 ? 31 : 30);
}

/// The index of the column in a reference such as "AB12".
std::size_t column_index(std::string_view reference, std::size_t otherwise) {
  std::size_t number = 0;
  for (const char letter : reference) {
    if (letter < 'A' || letter > 'Z') break;
    number = 26 * number + (letter - 'A' + 1);
    require_columns(number);
  }
  return number == 0 ? otherwise : number - 1;
}

Cell read_cell(pugi::xml_node node, const Lookups& lookups, std::deque<std::string>& texts) {
  const std::string_view type = node.attribute("t").value();
  const std::string_view stored = trimmed(node.child_value("v"));
  const char* reference = node.attribute("r").value();
  if (type == "inlineStr") return {.text = texts.emplace_back(rich_text(node.child("is")))};
  if (stored.empty()) {
    if (node.child("f").empty() || type == "str") return {};
    refuse(
        "the formula in cell {} has no saved result; open the workbook in a spreadsheet program "
        "and save it",
        excerpt(reference));
  }
  if (type == "b") return {.text = stored == "0" || stored == "false" ? "FALSE" : "TRUE"};
  if (type == "str" || type == "e" || type == "d")
    return {.text = texts.emplace_back(checked_text(std::string(stored)))};

  double value = 0;
  const char* end = stored.data() + stored.size();
  if (parse_double(stored.data(), end, '.', value) != end ||
      (type == "s" && !(value >= 0 && value < static_cast<double>(lookups.strings.size())))) {
    refuse("the workbook is damaged: cell {} cannot be read", excerpt(reference));
  }
  if (type == "s") return {.text = lookups.strings[static_cast<std::size_t>(value)]};
  const std::size_t style = node.attribute("s").as_uint();
  if (style < lookups.date_styles.size() && lookups.date_styles[style]) {
    return {.type = Cell::Type::date, .value = serial_to_days(value, lookups.counts_from_1904)};
  }
  return {.type = Cell::Type::number, .value = value};
}

}  // namespace

Lookups::Lookups(std::string_view strings_xml, std::string_view styles_xml, bool from_1904)
    : counts_from_1904(from_1904) {
  const pugi::xml_document shared = parse_xml(strings_xml);
  for (const pugi::xml_node item : shared.document_element().children("si"))
    strings.push_back(rich_text(item));

  const pugi::xml_document styles = parse_xml(styles_xml);
  std::map<int, bool> custom;
  for (const pugi::xml_node format :
       styles.document_element().child("numFmts").children("numFmt")) {
    const int id = format.attribute("numFmtId").as_int();
    custom[id] = shows_date(id, format.attribute("formatCode").value());
  }
  for (const pugi::xml_node style : styles.document_element().child("cellXfs").children("xf")) {
    const int id = style.attribute("numFmtId").as_int();
    date_styles.push_back(custom.contains(id) ? custom[id] : shows_date(id, {}));
  }
}

Sheet::Sheet(std::string_view xml, const Lookups& lookups) {
  // Empty cells take no room in the file, so a small one could span billions.
  const std::size_t most_cells = 4'000'000 + xml.size();
  const pugi::xml_document document = parse_xml(xml);
  std::size_t width = 0;
  std::size_t margin = most_columns;
  std::ptrdiff_t number = 0;
  for (const pugi::xml_node node : document.document_element().child("sheetData").children("row")) {
    const int stated = node.attribute("r").as_int();
    if (stated > 0 && stated <= number)
      refuse("the workbook is damaged: row {} is out of order", stated);
    number = stated > 0 ? stated : number + 1;
    Row row{.number = number};
    row.cells.reserve(width);
    std::size_t next = 0;
    for (const pugi::xml_node entry : node.children("c")) {
      const std::size_t column = column_index(entry.attribute("r").value(), next);
      next = column + 1;
      const Cell cell = read_cell(entry, lookups, texts_);
      if (cell.empty()) continue;
      if (column < row.cells.size())
        refuse("the workbook is damaged: the cells of row {} are out of order", number);
      row.cells.resize(column);
      row.cells.push_back(cell);
      margin = std::min(margin, column);
    }
    if (row.cells.empty()) continue;
    width = std::max(width, row.cells.size());
    rows_.push_back(std::move(row));
    if (rows_.size() * width > most_cells || std::cmp_greater(number, most_cells)) {
      refuse(
          "the sheet is nearly all empty cells, past the limit; delete what lies far outside the "
          "table");
    }
  }
  require_memory(static_cast<double>(rows_.size() * width * sizeof(Cell)));
  for (Row& row : rows_) {
    row.cells.resize(width);
    row.cells.erase(row.cells.begin(), row.cells.begin() + static_cast<std::ptrdiff_t>(margin));
  }
}

bool Sheet::has_numbers() const {
  const auto is_data = [](const Row& row) {
    const auto& cells = row.cells;
    return std::count_if(cells.begin(), cells.end(), [](auto& c) { return !c.empty(); }) > 1 &&
           std::any_of(cells.begin(), cells.end(),
                       [](auto& c) { return is_number(interpret(c).form); });
  };
  return std::any_of(rows_.begin(), rows_.end(), is_data);
}

Data Sheet::read(const ReadOptions& options) const {
  std::vector<Note> notes;
  std::span<const Row> rows = rows_;
  const std::size_t sampled = rows_sampled + std::max(options.header, 0);
  const Header header = find_header(rows.first(std::min(rows.size(), sampled)), 0, options, notes);
  rows = rows.subspan(header.first);
  const auto tail = rows.last(std::min(rows.size(), rows_sampled));
  rows = rows.first(rows.size() - tail.size() + find_footer(tail, header, options, notes));

  // Empty rows are not stored, so their places are counted from the numbers of the others.
  const std::ptrdiff_t above = header.first > 0 ? rows_[header.first - 1].number : 0;
  const std::ptrdiff_t count =
      options.known && !rows.empty() ? rows.back().number - above : std::ssize(rows);
  Data data = tabulate(header.names, count, options, [&](BlockScan& scan) {
    for (const Row& row : rows) {
      for (; options.known && above + scan.block.rows + 1 < row.number; ++scan.block.rows)
        std::fill_n(scan.next_row(), scan.columns.size(), no_value);
      double* values = scan.next_row();
      for (std::size_t j = 0; j < row.cells.size(); ++j)
        values[j] = scan.columns[j].add(row.cells[j], row.number);
      ++scan.block.rows;
    }
  });
  data.notes.insert(data.notes.begin(), notes.begin(), notes.end());
  return data;
}

}  // namespace ridgelab::cli
