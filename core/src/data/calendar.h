#pragma once

#include <vector>

#include "base/numbers.h"
#include "ridgelab/frame.h"

// The ways in which a column may write a time.
namespace ridgelab {

/// Where several fit a column, the earliest is meant.
enum class Notation {
  date,           ///< The source says so.
  year,           ///< 1995, or 1995.25 for a quarter or a month.
  compact_month,  ///< 202001.
  compact_day,    ///< 20200131.
  fiscal_year,    ///< "2009-10", "2009/2010".
  period,         ///< "2020Q1", "2020-03", "2020-W05", "2020-03-01 12:00".
  count,          ///< Any whole number, in a column that is called "year".
  none,
};

/// A set of notations, with a bit for each.
using Notations = unsigned;

/// Those that fit every value of the column, so all of them if it has none. The first value of an
/// ordinary column rules them all out.
Notations notations_of(const Column& column, Index rows);

Notation first_of(Notations notations);

/// Whether its times are counted in days since 1970-01-01.
bool counts_days(Notation notation);

/// Each row's time as a year or in days. With no notation, it is the column's own value.
std::vector<double> times_of(const Column& column, Index rows, Notation notation);

/// The months from January of the year 0 to a time in days.
double month_of(double days);

/// Whether a column is a position within a year or a day, such as the month or the hour.
bool is_season(const Column& column);

bool is_called_year(const Column& column);

}  // namespace ridgelab
