#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ridgelab::io {

/// The fewest digits that read back as the same double.
void append_exact(std::string& text, double value);

/// In these three, NaN is empty text.
std::string with_decimals(double value, int decimals);
/// To this many significant digits, or to a whole number if that is more. Only very large and very
/// small values take an exponent.
std::string with_digits(double value, int digits);
/// As `with_digits`, less the zeros that end the fraction.
std::string briefly(double value, int digits);

/// One count of decimals that shows all the values to about `digits` significant digits, unless
/// their sizes are too far apart for that.
std::optional<int> shared_decimals(std::span<const double> values, int digits);

/// Nothing unless the whole text is a number of this type.
template <class T>
std::optional<T> parsed(std::string_view text) {
  T value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(value)
                                                                   : std::nullopt;
}

/// The places of the `most` greatest scores, greatest first and NaN last.
std::vector<std::size_t> greatest(const std::vector<double>& scores, std::size_t most);
std::vector<std::size_t> least(std::vector<double> scores, std::size_t most);

template <class T>
std::vector<T> picked(const std::vector<T>& all, const std::vector<std::size_t>& places) {
  std::vector<T> some;
  for (const std::size_t place : places) {
    if (place < all.size()) some.push_back(all[place]);
  }
  return some;
}

}  // namespace ridgelab::io
