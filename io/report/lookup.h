#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/facts.h"

/// Reading values from a result.
namespace ridgelab::report {

inline constexpr std::string_view kIntercept = "(Intercept)";

using io::fact_text;

bool any_number(const std::vector<double>& values);

/// A new name is appended.
std::size_t place_among(std::vector<std::string>& names, const std::string& name);

}  // namespace ridgelab::report
