#include "data/calendar.h"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>

#include "base/lists.h"
#include "ridgelab/text.h"

namespace ridgelab {
namespace {

constexpr int kFirstYear = 1700;
constexpr int kLastYear = 2100;

constexpr Notations bit_of(Notation notation) { return 1U << static_cast<unsigned>(notation); }

/// NaN if there is no such day.
double day_number(int year, int month, int day) {
  if (year < kFirstYear || year > kLastYear || month < 1 || month > 12 || day < 1) return kNaN;
  const auto date = std::chrono::year(year) / month / day;
  return date.ok() ? static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count())
                   : kNaN;
}

/// Week 1 is the one that holds 4 January (ISO 8601), and 1970-01-05 was a Monday.
double monday_of_week(int year, int week) {
  if (week < 1 || week > 53) return kNaN;
  return 4 + 7 * (std::floor((day_number(year, 1, 4) - 4) / 7) + week - 1);
}

/// NaN unless the number is a time in this notation.
double time_in(double value, Notation notation) {
  if (notation == Notation::year) {
    const bool on_a_month = std::abs(12 * value - std::round(12 * value)) < 0.01;
    return value >= kFirstYear && value < kLastYear + 1 && on_a_month ? value : kNaN;
  }
  if (!(value >= 0 && value < 1e8) || value != std::floor(value)) return kNaN;
  const auto whole = static_cast<int>(value);
  if (notation == Notation::compact_month) return day_number(whole / 100, whole % 100, 1);
  if (notation == Notation::compact_day)
    return day_number(whole / 10000, whole / 100 % 100, whole % 100);
  return notation == Notation::count ? value : kNaN;
}

/// A label as its runs of digits, and its shape: "2020-Q1" has 2020 and 1, and the shape "yqn".
/// In a shape, "y" is four digits and "n" one or two. Letters are kept, and separators are not.
struct Pattern {
  std::string shape;
  std::vector<int> numbers;

  explicit Pattern(std::string_view label) {
    const std::string text = folded(label);
    for (std::size_t at = 0; at < text.size(); ++at) {
      const std::size_t digits =
          std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
      if (digits == 0) {
        if (std::string_view(" -/:").find(text[at]) == std::string_view::npos)
          shape += text[at] == 'y' || text[at] == 'n' ? '?' : text[at];
      } else if (digits <= 2 || digits == 4) {
        shape += digits == 4 ? 'y' : 'n';
        numbers.push_back(std::stoi(text.substr(at, digits)));
      } else {
        shape += '?';
      }
      at += digits > 0 ? digits - 1 : 0;
    }
  }
};

double fiscal_year_in(std::string_view label) {
  const auto [shape, n] = Pattern(label);
  const bool follows =
      (shape == "yn" && n[1] == (n[0] + 1) % 100) || (shape == "yy" && n[1] == n[0] + 1);
  return follows ? time_in(n[0], Notation::year) : kNaN;
}

double period_in(std::string_view label) {
  auto [shape, n] = Pattern(label);
  if (shape == "yn" || shape == "ymn") return day_number(n[0], n[1], 1);
  if (shape == "yqn") return day_number(n[0], 3 * n[1] - 2, 1);
  if (shape == "qny") return day_number(n[1], 3 * n[0] - 2, 1);
  if (shape == "yhn") return day_number(n[0], 6 * n[1] - 5, 1);
  if (shape == "ywn") return monday_of_week(n[0], n[1]);
  std::erase_if(shape, [](char letter) { return letter == 't' || letter == 'z'; });
  if (shape != "ynn" && shape != "ynnnn" && shape != "ynnnnn") return kNaN;
  n.resize(6);
  return day_number(n[0], n[1], n[2]) + (3600 * n[3] + 60 * n[4] + n[5]) / 86400.0;
}

double time_in(std::string_view label, Notation notation) {
  if (notation == Notation::fiscal_year) return fiscal_year_in(label);
  if (notation == Notation::period) return period_in(label);
  return time_in(number_in(label), notation);
}

template <class Value>
Notations narrowed(Notations notations, const Value& value) {
  for (Notations left = notations; left != 0; left &= left - 1) {
    const Notation notation = first_of(left);
    if (std::isnan(time_in(value, notation))) notations &= ~bit_of(notation);
  }
  return notations;
}

}  // namespace

bool is_called_year(const Column& column) {
  const std::string& name = column.name;
  return !name.empty() && (name[0] == 'y' || name[0] == 'Y') &&
         (folded(name) == "year" || folded(name) == "yr");
}

Notations notations_of(const Column& column, Index rows) {
  if (!column.fault.empty()) return 0;
  if (column.kind == Column::Kind::date) return bit_of(Notation::date);
  Notations notations = bit_of(Notation::none) - 1;
  if (!is_called_year(column)) {
    if (rows > 0 && column.kind == Column::Kind::number && column[0] < kFirstYear) return 0;
    notations &= ~bit_of(Notation::count);
  }
  if (column.has_levels()) {
    for (std::size_t code = 0; code < column.levels.size() && notations != 0; ++code)
      notations = narrowed(notations, column.levels[code]);
    return notations;
  }
  for (Index row = 0; row < rows && notations != 0; ++row) {
    if (!std::isnan(column[row])) notations = narrowed(notations, column[row]);
  }
  return notations;
}

Notation first_of(Notations notations) {
  return static_cast<Notation>(std::countr_zero(notations | bit_of(Notation::none)));
}

bool counts_days(Notation notation) {
  return notation == Notation::date || notation == Notation::compact_month ||
         notation == Notation::compact_day || notation == Notation::period;
}

std::vector<double> times_of(const Column& column, Index rows, Notation notation) {
  const bool as_it_is = notation == Notation::date || notation == Notation::none;
  if (column.has_levels() && !as_it_is) {
    const auto time_of = [&](std::string_view label) { return time_in(label, notation); };
    return column.recoded(mapped(column.levels, time_of), rows);
  }
  std::vector<double> times(rows);
  for (Index row = 0; row < rows; ++row)
    times[row] = as_it_is ? column[row] : time_in(column[row], notation);
  return times;
}

double month_of(double days) {
  constexpr double farthest = 1e7;
  if (!(std::abs(days) < farthest)) return kNaN;
  // Midnight in a time zone east of Greenwich falls on the day before.
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(static_cast<int>(std::floor(days + 0.499))))};
  return 12.0 * static_cast<int>(date.year()) + static_cast<unsigned>(date.month()) - 1;
}

bool is_season(const Column& column) {
  constexpr auto names = std::to_array<std::string_view>(
      {"month", "mon",     "mo",        "mnth", "monat",  "mois",     "mes",  "mese",  "quarter",
       "qtr",   "quartal", "trimestre", "half", "season", "semester", "week", "wk",    "woche",
       "day",   "weekday", "tag",       "jour", "dia",    "hour",     "hr",   "minute"});
  constexpr auto labels = std::to_array<std::string_view>(
      {"q1", "jan", "january", "winter", "monday", "q2", "feb", "february", "summer", "tuesday"});
  const auto names_a_season = [&](const std::string& level) {
    return contains(labels, folded(level));
  };
  return contains(names, folded(column.name)) ||
         (column.levels.size() <= 12 && std::ranges::count_if(column.levels, names_a_season) >= 2);
}

}  // namespace ridgelab
