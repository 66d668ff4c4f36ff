#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "cli/read/cells/cell.h"
#include "cli/read/cells/unicode.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::array currencies{"US$"sv, "R$"sv, "$"sv,   "€"sv, "£"sv, "¥"sv, "₹"sv, "₩"sv,
                                "₦"sv,   "₱"sv,  "₽"sv, "₺"sv, "₪"sv, "₫"sv, "฿"sv, "￥"sv};

std::string with_ascii_signs(std::string_view text) {
  using Swap = std::pair<std::string_view, std::string_view>;
  constexpr std::array swaps{Swap{"\u00a0", " "}, Swap{"\u2009", " "}, Swap{"\u202f", " "},
                             Swap{"\u2212", "-"}, Swap{"\u2013", "-"}, Swap{"\u2019", "'"}};
  std::string result(text);
  if (is_ascii(text)) return result;
  for (const auto& [from, to] : swaps) {
    for (auto at = result.find(from); at != std::string::npos; at = result.find(from, at)) {
      result.replace(at, from.size(), to);
    }
  }
  return result;
}

/// The parts of a numeral, taken from its two ends.
struct Numeral {
  std::string_view rest;
  int signs = 0;
  bool negative = false;
  std::string_view unit;

  bool take_prefix(std::string_view sign) {
    if (!rest.starts_with(sign)) return false;
    rest = trimmed(rest.substr(sign.size()));
    return true;
  }
  bool take_suffix(std::string_view sign) {
    if (!rest.ends_with(sign)) return false;
    rest = trimmed(rest.substr(0, rest.size() - sign.size()));
    return true;
  }
  void take_sign() {
    const bool minus = take_prefix("-") || take_suffix("-") ||
                       (rest.ends_with(')') && take_prefix("(") && take_suffix(")"));
    negative = negative || minus;
    if (minus || take_prefix("+")) ++signs;
  }
  void take_unit() {
    if (take_suffix("%")) unit = "%";
    for (const std::string_view currency : currencies) {
      if (unit.empty() && (take_prefix(currency) || take_suffix(currency))) unit = currency;
    }
  }
};

bool all_digits(std::string_view text) { return std::all_of(text.begin(), text.end(), is_digit); }

/// Whether digits are grouped in threes, or as in India in twos before the last three.
bool well_grouped(std::string_view digits, char separator) {
  const std::size_t lead = digits.find(separator);
  if (lead == 0 || lead > 3 || digits[0] == '0' || !all_digits(digits.substr(0, lead)))
    return false;
  const std::size_t inner = separator == ',' && digits.find(',', lead + 1) == lead + 3 ? 2 : 3;
  for (digits.remove_prefix(lead); digits.size() > 4; digits.remove_prefix(inner + 1)) {
    if (digits[0] != separator || !all_digits(digits.substr(1, inner))) return false;
  }
  return digits.size() == 4 && digits[0] == separator && all_digits(digits.substr(1));
}

double magnitude(const Numeral& numeral, char mark) {
  const std::string_view text = numeral.rest;
  if (text.empty() || text.back() == ',' || !(is_digit(text[0]) || text[0] == mark))
    return no_value;
  const std::string_view whole = text.substr(0, text.find(mark));
  const auto* separator = std::find_if_not(whole.begin(), whole.end(), is_digit);

  std::string plain(text);
  if (separator != whole.end() && ".,' "sv.find(*separator) != std::string_view::npos) {
    if (!well_grouped(whole, *separator) || text.find_first_of("eE") != std::string_view::npos) {
      return no_value;
    }
    plain = whole;
    std::erase(plain, *separator);
    plain += text.substr(whole.size());
  }
  // Dividing by 100 would round twice, and so differ from the number that a workbook holds.
  if (numeral.unit == "%") plain += "e-2";
  double value = 0;
  const char* end = plain.data() + plain.size();
  return parse_double(plain.data(), end, mark, value) == end ? value : no_value;
}

Meaning as_quantity(std::string_view text) {
  constexpr std::size_t longest_unit = 12;
  const std::size_t end = text.find_first_not_of("0123456789.,- ");
  if (end == std::string_view::npos || text.size() - end > longest_unit) return {};
  if (std::none_of(text.begin(), text.begin() + end, is_digit)) return {};
  return {.form = Form::quantity, .unit = std::string(text.substr(end))};
}

}  // namespace

Meaning parse_numeral(std::string_view text) {
  if (std::none_of(text.begin(), text.end(), is_digit)) return {};
  const std::string ascii = with_ascii_signs(text);
  Numeral numeral{.rest = ascii};
  if (!is_digit(ascii.front()) || !is_digit(ascii.back())) {
    numeral.take_sign();
    numeral.take_unit();
    numeral.take_sign();
  }
  const double sign = numeral.negative ? -1 : 1;
  const double usual = sign * magnitude(numeral, '.');
  const double other = sign * magnitude(numeral, ',');
  if (numeral.signs > 1 || (std::isnan(usual) && std::isnan(other))) return as_quantity(ascii);
  if (std::isinf(usual) || std::isinf(other)) return {.form = Form::infinite};

  Form form = Form::whole;
  if (std::isnan(other)) {
    form = Form::point;
  } else if (std::isnan(usual)) {
    form = Form::comma;
  } else if (usual != other) {
    form = std::abs(usual) < std::abs(other) ? Form::point_or_group : Form::comma_or_group;
  }
  return {form, usual, other, std::string(numeral.unit)};
}

const char* parse_double(const char* first, const char* last, char mark, double& value) {
  const fast_float::parse_options format(fast_float::chars_format::general, mark);
  return fast_float::from_chars_advanced(first, last, value, format).ptr;
}

}  // namespace ridgelab::cli
