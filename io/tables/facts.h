#pragma once

#include <vector>

#include "io/tables/printout.h"
#include "ridgelab/family.h"

namespace ridgelab::io {

bool fact_is(const Result& result, std::string_view name, std::string_view text);

/// As people are shown it, or empty if the result lacks it.
std::string fact_text(const Result& result, std::string_view name);

/// That of the linear model if the result has no response.
Family family_of(const Result& result);

/// Whether a fit has withheld all of its intervals.
bool lacks_intervals(const Result& result);

/// The single values of a result and of its records, such as a method's parameters.
std::vector<Fact> facts_of(const Result& result, int digits);

}  // namespace ridgelab::io
