#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "cli/read/cells/cell.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace ridgelab::cli {

/// How many bytes past the end of a number `parse_plain_number` may look at.
constexpr std::size_t plain_number_padding = 32;

/// A bit for each of 16 characters, set unless it is a digit. The higher bits are all set.
inline std::uint32_t non_digits(const char* text) {
#ifdef __SSE2__
  // The shift makes '0' to '9' the ten least signed bytes.
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text));
  const __m128i shifted = _mm_add_epi8(bytes, _mm_set1_epi8(0x80 - '0'));
  return ~_mm_movemask_epi8(_mm_cmplt_epi8(shifted, _mm_set1_epi8(-0x80 + 10)));
#else
  std::uint32_t digits = 0;
  for (unsigned i = 0; i < 16; ++i) digits |= static_cast<std::uint32_t>(is_digit(text[i])) << i;
  return ~digits;
#endif
}

inline std::uint64_t eight_bytes(const char* text) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, text, sizeof bytes);
  return bytes;
}

/// Joins the first 1 to 8 digits in a machine word into pairs, fours and the whole.
inline std::int64_t digits_value(std::uint64_t bytes, unsigned count) {
  std::uint64_t v = (bytes << (64 - 8 * count)) & 0x0f0f0f0f0f0f0f0f;
  v = (v * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
  v = (v * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
  return static_cast<std::int64_t>(v * (1 + (std::uint64_t{10000} << 32)) >> 32);
}

struct PlainNumber {
  const char* end = nullptr;
  double value = 0;
  /// `point` and `point_or_group` stand for whichever mark was asked for.
  Form form = Form::word;
};

/// The common case of `parse_numeral`: a sign, digits, a fraction and an exponent. The number
/// stops at or before `last`.
///
/// Up to 15 digits and their power of ten are both exact as doubles, so that one division gives the
/// correctly rounded value (Clinger 1990). Longer numbers are left to fast_float. The end is found
/// apart from the value, which lets the processor start on the next number early.
[[gnu::always_inline]] inline PlainNumber parse_plain_number(const char* text, const char* last,
                                                             char mark) {
  static constexpr std::array<std::int64_t, 9> tens{
      1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
  static constexpr std::array signs{1.0, -1.0};

  const auto negative = static_cast<unsigned>(*text == '-');
  const std::uint32_t breaks = non_digits(text) ^ negative;
  const char* const first = text + negative;
  const char* end = text + static_cast<unsigned>(std::countr_zero(breaks));
  const auto whole = static_cast<unsigned>(end - first);
  if (whole == 0) return {};
  const char* const fraction = end + 1;
  unsigned places = 0;
  Form form = Form::whole;
  if (*end == mark) {
    end = text + static_cast<unsigned>(std::countr_zero(breaks & (breaks - 1)));
    places = static_cast<unsigned>(end - fraction);
    if (places == 0 && end < text + 16) return {};
    form = places == 3 && whole <= 3 && *first != '0' ? Form::point_or_group : Form::point;
  }

  if (whole <= 7 && places <= 8 && end < text + 16 && (*end | ' ') != 'e') [[likely]] {
    std::int64_t digits = digits_value(eight_bytes(first), whole);
    if (places > 0) digits = digits * tens[places] + digits_value(eight_bytes(fraction), places);
    const double size = static_cast<double>(digits) / static_cast<double>(tens[places]);
    return {end, signs[negative] * size, form};
  }

  double value = 0;
  end = parse_double(text, last, mark, value);
  if (!std::isfinite(value)) return {};
  const bool marked = places > 0 || std::memchr(text, mark, end - text) != nullptr;
  return {end, value, marked ? Form::point : Form::whole};
}

}  // namespace ridgelab::cli
