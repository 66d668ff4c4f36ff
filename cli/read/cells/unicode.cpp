#include "cli/read/cells/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

const utf8proc_uint8_t* code_units(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* result = nullptr;
  const auto size = utf8proc_map(code_units(text), std::ssize(text), &result,
                                 static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, decltype(&std::free)> owner(result, std::free);
  return size < 0 ? std::string(text) : std::string(result, result + size);
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; });
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  for (utf8proc_int32_t point = 0; !text.empty();) {
    const auto length = utf8proc_iterate(code_units(text), std::ssize(text), &point);
    if (length < 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string_view stripped(std::string_view text) {
  constexpr std::array<std::string_view, 4> invisible{"\u00a0", "\u200b", "\u3000", "\ufeff"};
  for (std::size_t before = 0; before != text.size();) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    before = text.size();
    for (const std::string_view mark : invisible) {
      if (text.starts_with(mark)) text.remove_prefix(mark.size());
      if (text.ends_with(mark)) text.remove_suffix(mark.size());
    }
  }
  return text;
}

std::string composed(std::string_view text) {
  return is_ascii(text) ? std::string(text) : mapped(text, UTF8PROC_COMPOSE);
}

std::string caseless(std::string_view text) {
  if (is_ascii(text)) return folded(text);
  return mapped(text, UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
}

std::string encoded(char32_t point) {
  std::array<utf8proc_uint8_t, 4> units{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(point), units.data());
  return {units.begin(), units.begin() + length};
}

std::string_view head_of(std::string_view text, std::size_t most) {
  // The bytes that continue a character start with the bits 10.
  while (most > 0 && most < text.size() && (text[most] & 0xc0) == 0x80) --most;
  return text.substr(0, most);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(head_of(text, longest));
  std::ranges::replace_if(shown, is_blank, ' ');
  return shown.size() < text.size() ? shown + "..." : shown;
}

}  // namespace ridgelab::cli
