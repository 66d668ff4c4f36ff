#include <fmt/format.h>

#include <cmath>

#include "io/numbers.h"
#include "io/report/drawing/canvas.h"
#include "io/unicode.h"

namespace ridgelab::report {
namespace {

std::string_view take_glyph(std::string_view& text) {
  const std::string_view whole = text;
  io::take_character(text);
  return whole.substr(0, whole.size() - text.size());
}

double ems(std::string_view glyph) {
  if (glyph.size() > 1) return io::display_width(glyph) == 0 ? 0 : glyph.size() > 2 ? 1.05 : 0.75;
  const auto among = [&](std::string_view set) {
    return set.find(glyph) != std::string_view::npos;
  };
  if (among(" !'(),-./:;I[]fijlrt|")) return 0.33;
  if (among("%@MWm")) return 1;
  return among("&w") || (glyph[0] >= 'A' && glyph[0] <= 'Z') ? 0.78 : 0.58;
}

}  // namespace

double text_width(std::string_view text, double size) {
  double width = 0;
  while (!text.empty()) width += ems(take_glyph(text));
  return width * size;
}

std::string shortened(std::string_view text, double room, double size) {
  std::string whole = io::printable(text);
  if (text_width(whole, size) <= room) return whole;
  std::vector<std::string_view> glyphs;
  for (std::string_view rest = whole; !rest.empty();) glyphs.push_back(take_glyph(rest));
  std::string head;
  std::string tail;
  double left = room / size - ems("…");
  for (std::size_t taken = 0;; ++taken) {
    const bool front = taken % 2 == 0;
    const std::string_view glyph = glyphs[front ? taken / 2 : glyphs.size() - 1 - taken / 2];
    left -= ems(glyph);
    if (left < 0) return head.append("…").append(tail);
    front ? head.append(glyph) : tail.insert(0, glyph);
  }
}

std::string number_label(double value, int digits) {
  if (value < 0) return "−" + number_label(-value, digits);
  if (std::isinf(value)) return "∞";
  std::string text = io::briefly(value, digits);
  const std::size_t e = text.find('e');
  if (e == std::string::npos) return text;
  return fmt::format("{}e{}", text.substr(0, e), number_label(std::stoi(text.substr(e + 1)), 3));
}

}  // namespace ridgelab::report
