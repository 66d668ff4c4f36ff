#pragma once

#include <vector>

#include "io/tables/page.h"

namespace ridgelab::io {

bool fact_is(const Result& result, std::string_view name, std::string_view text);

/// The single values of a result and of its records, such as a method's parameters.
std::vector<Fact> facts_of(const Result& result, int digits);

}  // namespace ridgelab::io
