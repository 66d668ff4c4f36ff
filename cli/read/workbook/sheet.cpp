#include <algorithm>
#include <charconv>
#include <utility>

#include "cli/read/cells/cell.h"
#include "cli/read/cells/unicode.h"
#include "cli/read/limits.h"
#include "cli/read/table/block.h"
#include "cli/read/workbook/archive.h"
#include "cli/read/workbook/workbook.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

constexpr std::size_t escape_length = 7;

/// The UTF-16 code unit of an escape such as "_x00E9_" at the start of the text, or zero.
char32_t escaped_unit(std::string_view text) {
  if (text.size() < escape_length || !text.starts_with("_x") || text[escape_length - 1] != '_')
    return 0;
  unsigned unit = 0;
  const char* last = text.data() + escape_length - 1;
  return std::from_chars(text.data() + 2, last, unit, 16).ptr == last ? unit : 0;
}

/// Any character may be stored as an escape, and an underscore that would start one is "_x005F_"
/// (ECMA-376 part 1, section 22.9.2.19).
std::string unescaped(std::string_view text) {
  constexpr char32_t high = 0xd800;
  constexpr char32_t low = 0xdc00;
  constexpr char32_t half = 0x400;
  std::string plain;
  for (std::size_t at = text.find("_x"); at != std::string_view::npos; at = text.find("_x")) {
    plain += text.substr(0, at);
    text.remove_prefix(at);
    char32_t point = escaped_unit(text);
    std::size_t length = escape_length;
    if (point - high < half && escaped_unit(text.substr(length)) - low < half) {
      point = 0x10000 + (point - high) * half + (escaped_unit(text.substr(length)) - low);
      length *= 2;
    } else if (point == 0 || point - high < 2 * half) {
      point = '_';
      length = 1;
    }
    if (point != '\r') plain += encoded(point);
    text.remove_prefix(length);
  }
  return plain.append(text);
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
    // The built-in formats of all locales, then the Chinese, Japanese and Korean, then the Thai.
    return (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) || (id >= 34 && id <= 36) ||
           (id >= 50 && id <= 58) || (id >= 71 && id <= 74) || id == 77 || id == 81;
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

RawCell read_cell(pugi::xml_node node, const Lookups& lookups, std::deque<std::string>& texts) {
  const std::string_view type = node.attribute("t").value();
  const std::string_view stored = trimmed(node.child_value("v"));
  const char* reference = node.attribute("r").value();
  if (type == "inlineStr") return {.text = texts.emplace_back(rich_text(node.child("is")))};
  if (stored.empty()) {
    if (node.child("f").empty() || type == "str") return {};
    return {.text = texts.emplace_back("=" + checked_text(node.child_value("f"))),
            .type = RawCell::Type::unsaved_formula};
  }
  if (type == "b") return {.text = stored == "0" || stored == "false" ? "FALSE" : "TRUE"};
  if (type == "d") {
    // A time alone is a fraction of a day, as it is when it is stored as a number.
    const std::string time = folded(stored.substr(stored.starts_with('T') ? 1 : 0));
    if (const Meaning first_day = parse_date("1970-01-01t" + time); is_date(first_day.form))
      return {.type = RawCell::Type::number, .value = first_day.usual};
  }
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
    return {.type = RawCell::Type::date, .value = serial_to_days(value, lookups.counts_from_1904)};
  }
  return {.type = RawCell::Type::number, .value = value};
}

/// The number of the row in a reference such as "AB12", or zero.
std::ptrdiff_t row_number(std::string_view reference) {
  reference.remove_prefix(std::min(reference.find_first_of("0123456789"), reference.size()));
  std::ptrdiff_t number = 0;
  std::from_chars(reference.data(), reference.data() + reference.size(), number);
  return number;
}

/// A cell that is merged down a column, as a group's name often is, holds for each of its rows.
void fill_merged(pugi::xml_node merges, std::vector<Row>& rows) {
  for (const pugi::xml_node merge : merges.children("mergeCell")) {
    const std::string_view range = merge.attribute("ref").value();
    const std::size_t j = column_index(range, 0);
    const std::ptrdiff_t last = row_number(range.substr(range.find(':') + 1));
    const auto top = std::ranges::lower_bound(rows, row_number(range), {}, &Row::number);
    if (top == rows.end() || top->number != row_number(range) || j >= top->cells.size() ||
        top->cells[j].empty()) {
      continue;
    }
    for (auto row = top + 1; row != rows.end() && row->number <= last && row->cells[j].empty();
         ++row)
      row->cells[j] = top->cells[j];
  }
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
      const RawCell cell = read_cell(entry, lookups, texts_);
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
  require_memory(static_cast<double>(rows_.size() * width * sizeof(RawCell)));
  for (Row& row : rows_) row.cells.resize(width);
  fill_merged(document.document_element().child("mergeCells"), rows_);
  for (Row& row : rows_) {
    row.cells.erase(row.cells.begin(), row.cells.begin() + static_cast<std::ptrdiff_t>(margin));
  }
}

bool Sheet::has_numbers() const {
  const auto is_data = [](const Row& row) {
    return std::ranges::count_if(row.cells, [](auto& c) { return !c.empty(); }) > 1 &&
           std::ranges::any_of(row.cells, [](auto& c) { return is_number(interpret(c).form); });
  };
  return std::ranges::any_of(rows_, is_data);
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
    std::ptrdiff_t number = above;
    for (const Row& row : rows) {
      while (++number < row.number) scan.pass_row(number);
      scan.add_row(row.cells, number);
    }
  });
  data.notes.insert(data.notes.begin(), notes.begin(), notes.end());
  return data;
}

}  // namespace ridgelab::cli
