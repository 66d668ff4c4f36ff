#pragma once

#include <concepts>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ridgelab/family.h"

/// Builds JSON text from the inside out, in forms that `Entry` reads back exactly.
namespace ridgelab::io::json {

/// Keys, each with the JSON text of its value.
using Members = std::vector<std::pair<std::string, std::string>>;

enum class Layout { one_line, line_each };

std::string list(const std::vector<std::string>& items, Layout layout = Layout::one_line);
std::string object(const Members& members, Layout layout = Layout::one_line);

std::string of(std::string_view text);
/// The shortest digits that read back as the same double; or "inf", "-inf" or "nan" as text.
std::string of(double number);
std::string of(const std::vector<double>& numbers);

template <std::integral T>
std::string of(T value) {
  if constexpr (std::same_as<T, bool>) return value ? "true" : "false";
  return std::to_string(value);
}

template <Named Enum>
std::string of(Enum value) {
  return of(name_of(value));
}

template <class T, class Write>
std::string list_of(const std::vector<T>& values, Write write, Layout layout = Layout::one_line) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const T& value : values) items.push_back(write(value));
  return list(items, layout);
}

template <class T>
std::string of(const std::vector<T>& values) {
  return list_of(values, [](const T& value) { return of(value); });
}

template <class T>
std::string of(const std::map<std::string, T>& values) {
  Members members;
  for (const auto& [key, value] : values) members.emplace_back(key, of(value));
  return object(members);
}

}  // namespace ridgelab::io::json
