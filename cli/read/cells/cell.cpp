#include "cli/read/cells/cell.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/read/cells/unicode.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::array always_missing{""sv,      "NA"sv,  "N/A"sv, "n/a"sv,  "#N/A"sv,
                                    "<NA>"sv,  "NaN"sv, "nan"sv, "NULL"sv, "null"sv,
                                    R"(\N)"sv, "."sv,   ".."sv,  "?"sv};

// In lower case. "Na" and "None" can be categories, and Stata's ".a" to ".z" are matched apart.
constexpr std::array missing_among_numbers{
    "na"sv,   "n/a"sv,     "n.a."sv, "n.a"sv, "nan"sv, "-nan"sv, "nat"sv, "null"sv, "#null!"sv,
    "none"sv, "missing"sv, "-"sv,    "--"sv,  "–"sv,   "—"sv,    "..."sv, "…"sv,    ":"sv};

constexpr std::array infinities{"inf"sv,       "+inf"sv,      "-inf"sv, "infinity"sv,
                                "+infinity"sv, "-infinity"sv, "∞"sv,    "-∞"sv};

constexpr std::array spreadsheet_errors{"#div/0!"sv, "#value!"sv, "#ref!"sv,  "#name?"sv,
                                        "#num!"sv,   "#spill!"sv, "#calc!"sv, "#error!"sv};

bool among(std::string_view text, const auto& spellings) {
  return std::find(spellings.begin(), spellings.end(), text) != spellings.end();
}

Meaning interpret_text(std::string_view text) {
  constexpr std::size_t longest_value = 1100;  // Any double written out in full.
  if (among(text, always_missing)) return {.form = Form::missing};
  if (text.size() > longest_value) return {};
  Meaning numeral = parse_numeral(text);
  if (is_number(numeral.form)) return numeral;

  // Japanese and Chinese keyboards type full-width digits, which all start with these bytes.
  const bool wide = text.find("\xef\xbc") != std::string_view::npos;
  const std::string lower = wide ? caseless(text) : folded(text);
  if (Meaning narrow = wide ? parse_numeral(lower) : Meaning{}; is_number(narrow.form))
    return narrow;
  if (Meaning date = parse_date(lower); is_date(date.form)) return date;
  if (among(lower, infinities)) return {.form = Form::infinite};
  if (among(lower, spreadsheet_errors)) return {.form = Form::error};
  const bool tagged = text.size() == 2 && text[0] == '.' && text[1] >= 'a' && text[1] <= 'z';
  if (tagged || among(lower, missing_among_numbers)) return {.form = Form::absence};
  return numeral;
}

Meaning interpret_value(const RawCell& cell) {
  if (cell.type == RawCell::Type::unsaved_formula) return {.form = Form::unsaved};
  if (std::isnan(cell.value)) return {.form = Form::missing};
  if (std::isinf(cell.value)) return {.form = Form::infinite};
  return {cell.type == RawCell::Type::date ? Form::date : Form::whole, cell.value, cell.value};
}

}  // namespace

std::string RawCell::spelling() const {
  if (type == Type::text || type == Type::unsaved_formula) return std::string(text);
  return type == Type::date ? iso_date(value) : fmt::format("{}", value);
}

Meaning interpret(const RawCell& cell, const std::vector<std::string>& missing) {
  Meaning meaning =
      cell.type == RawCell::Type::text ? interpret_text(cell.text) : interpret_value(cell);
  for (const std::string& code : missing) {
    // The code -999 also stands for -999.0 and -999,0.
    const double value = std::isnan(meaning.usual) ? meaning.other : meaning.usual;
    if (code == cell.text || (is_number(meaning.form) && value == parse_numeral(code).usual)) {
      return {.form = Form::missing};
    }
  }
  return meaning;
}

}  // namespace ridgelab::cli
