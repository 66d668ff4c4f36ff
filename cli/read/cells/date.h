#pragma once

#include <string>
#include <string_view>

#include "cli/read/cells/cell.h"

namespace ridgelab::cli {

constexpr double seconds_per_day = 86'400;

/// Days since 1970-01-01, or NaN if the calendar has no such day.
double day_number(int year, int month, int day);

/// Reads a day, a month, a quarter or a span of two years in lower case, with or without a time.
/// Anything else is a word.
Meaning parse_date(std::string_view text);

std::string iso_date(double days);

}  // namespace ridgelab::cli
