#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ridgelab/error.h"

namespace ridgelab {

/// "unknown column 'gpd'; did you mean 'gdp'?", or the choices when none is near.
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& choices);

/// Specialised beside each enumeration with `what` it is and the `names` that users type.
template <class Enum>
struct Spelling;

template <class Enum>
std::string name_of(Enum value) {
  return Spelling<Enum>::names.at(static_cast<std::size_t>(value));
}

template <class Enum>
std::vector<std::string> names_of() {
  return {Spelling<Enum>::names.begin(), Spelling<Enum>::names.end()};
}

template <class Enum>
Enum from_name(std::string_view name) {
  const auto& names = Spelling<Enum>::names;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return static_cast<Enum>(i);
  }
  throw InputError(unknown_name(Spelling<Enum>::what, name, names_of<Enum>()));
}

}  // namespace ridgelab
