#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "cli/read/labelled/labelled.h"

namespace ridgelab::cli {
namespace {

constexpr int weeks_per_year = 52;

using Names = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view format, Names prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return format.starts_with(prefix); });
}

/// A year (%ty) is stored as itself, and stays a number as it would in any other file.
Clock stata_clock(std::string_view format) {
  for (const char optional : {'%', '-', 't'}) {
    if (format.starts_with(optional)) format.remove_prefix(1);
  }
  const double origin = day_number(1960, 1, 1);
  if (format.starts_with('d')) return {origin, 1};
  if (format.starts_with('c')) return {origin, 1000 * seconds_per_day};
  if (format.starts_with('w')) return {.per_year = weeks_per_year};
  if (format.starts_with('m')) return {.per_year = 12};
  if (format.starts_with('q')) return {.per_year = 4};
  return {.per_year = format.starts_with('h') ? 2 : 0};
}

/// Names are matched whole, since users define formats of their own such as YEARGRP.
Clock sas_clock(std::string_view format) {
  const std::string_view name = format.substr(0, format.find_last_not_of("0123456789.") + 1);
  const auto is_any = [](std::string_view text, Names names) {
    return std::ranges::find(names, text) != names.end();
  };
  const double origin = day_number(1960, 1, 1);
  const std::size_t iso = name.find("8601");
  const std::string_view iso_kind = iso == std::string_view::npos ? "" : name.substr(iso + 4);
  if (name.starts_with("nldatm") || is_any(iso_kind, {"dt", "dz", "dn", "dx", "lx"}) ||
      is_any(name, {"datetime", "dateampm", "dtdate", "dtmonyy", "dtwkdatx", "dtyear", "dtyyqc",
                    "mdyampm", "eurdfdt"})) {
    return {origin, seconds_per_day};
  }
  // These may end in a letter that names their separator.
  const Names separated = {"ddmmyy", "mmddyy", "yymmdd", "mmyy", "yymm", "yyq", "yyqr"};
  if (starts_with_any(name, {"nldate", "eurdf"}) || iso_kind == "da" || is_any(name, separated) ||
      is_any(name.substr(0, name.size() - 1), separated) ||
      is_any(name, {"date",    "day",    "downame", "hdate",   "hebdate",  "julday",
                    "julian",  "minguo", "monname", "month",   "monyy",    "nengo",
                    "pdjulg",  "pdjuli", "qtr",     "qtrr",    "weekdate", "weekdatx",
                    "weekday", "weeku",  "weekv",   "weekw",   "worddate", "worddatx",
                    "year",    "yymon",  "yyweeku", "yyweekv", "yyweekw"})) {
    return {origin, 1};
  }
  return {};
}

}  // namespace

RawCell Clock::cell(double count) const {
  constexpr double farthest_years = 10'000;
  if (per_day > 0) return {.type = RawCell::Type::date, .value = origin + count / per_day};
  if (!(std::abs(count) < farthest_years * per_year))
    return {.type = RawCell::Type::number, .value = count};
  const double years = std::floor(count / per_year);
  const int year = 1960 + static_cast<int>(years);
  const auto period = static_cast<int>(count - per_year * years);
  // Stata's weeks start on 1 January, and its last takes the days that are left over.
  return {.type = RawCell::Type::date,
          .value = per_year == weeks_per_year ? day_number(year, 1, 1) + 7 * period
                                              : day_number(year, 1 + period * 12 / per_year, 1)};
}

Clock clock_of(std::string_view format, Package package) {
  if (package == Package::stata) return stata_clock(format);
  if (package != Package::spss && package != Package::spss_portable) return sas_clock(format);
  if (!starts_with_any(
          format, {"date", "adate", "edate", "jdate", "sdate", "ymdhms", "moyr", "qyr", "wkyr"})) {
    return {};
  }
  return {day_number(1582, 10, 14), seconds_per_day};
}

}  // namespace ridgelab::cli
