#include "io/unicode.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <clocale>
#include <cwchar>

namespace ridgelab::io {
namespace {

constexpr char32_t replacement = 0xFFFD;

bool is_plain_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; });
}

/// C0 and C1 controls, those that reverse the direction of a line, and the two that XML forbids.
bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

}  // namespace

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const auto more = static_cast<std::size_t>(std::countl_one(lead) - 1);
  if (more < 1 || more > 3 || more > text.size()) return replacement;
  char32_t code = lead & (0x3FU >> more);
  for (const unsigned char byte : text.substr(0, more)) {
    if (byte >> 6 != 2) return replacement;
    code = code << 6 | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 3> least{0x80, 0x800, 0x10000};
  if (code < least[more - 1] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) {
    return replacement;
  }
  text.remove_prefix(more);
  return code;
}

std::string printable(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string shown;
  while (!text.empty()) {
    const char* start = text.data();
    const char32_t c = take_character(text);
    if (c == '\n' || c == '\r' || c == '\t') {
      shown += ' ';
    } else if (is_control(c)) {
      shown += fmt::format("<U+{:04X}>", static_cast<unsigned>(c));
    } else if (c == replacement) {
      shown += "\uFFFD";
    } else {
      shown.append(start, text.data());
    }
  }
  return shown;
}

std::size_t display_width(std::string_view text) {
  if (is_plain_ascii(text)) return text.size();
  // wcwidth answers for the thread's locale, which is the host program's to choose.
  static const auto unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const auto previous = uselocale(unicode);
  std::size_t width = 0;
  while (!text.empty()) {
    const int columns = wcwidth(static_cast<wchar_t>(take_character(text)));
    width += columns < 0 ? 1 : columns;
  }
  uselocale(previous);
  return width;
}

std::vector<std::string> split(std::string_view text, char mark) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    parts.emplace_back(text.substr(0, text.find(mark)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

}  // namespace ridgelab::io
