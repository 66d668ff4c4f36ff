#include "data/timeline.h"

#include <algorithm>
#include <cmath>

#include "base/lists.h"
#include "data/factor.h"
#include "ridgelab/text.h"

namespace ridgelab {
namespace {

/// Whether values that can be read as times are unlikely to be a measurement.
bool is_convincing(const Column& column, const Periods& periods) {
  if (periods.count() < 2) return false;
  const Notation notation = periods.notation();
  const bool compact = notation == Notation::compact_month || notation == Notation::compact_day;
  // At most one number in eight ends in a month, so six that do are no accident.
  if (compact && periods.count() >= 6) return true;
  if (notation == Notation::year && is_called_year(column)) return true;
  if (!compact && notation != Notation::year && notation != Notation::count) return true;

  const auto time_of = [&](Index period) {
    const double time = periods.times()[periods.rows_of(period).front()];
    return notation == Notation::compact_month ? month_of(time) : time;
  };
  std::vector<double> gaps;
  for (Index period = 1; period < periods.count(); ++period)
    gaps.push_back(time_of(period) - time_of(period - 1));
  constexpr double longest_step_in_years = 10;
  if (notation == Notation::compact_day) return true;
  const double step = regular_step(gaps, 0.75);
  return step > 0 && (compact || step <= longest_step_in_years);
}

double pairs_among(double count) { return count * (count - 1) / 2; }

/// Whether a factor that tells apart the rows of each period does so by more than chance.
bool is_unit(const Column& factor, const Periods& periods, bool labelled) {
  std::vector<double> sizes(factor.levels.size());
  double rows = 0;
  for (const Index row : periods.dated()) {
    if (std::isnan(factor[row])) continue;
    sizes.at(static_cast<std::size_t>(factor[row])) += 1;
    rows += 1;
  }
  std::erase(sizes, 0);
  const auto seen_once = std::ranges::count(sizes, 1);
  const bool nearly_complete = rows >= 0.9 * static_cast<double>(periods.dated().size());
  if (sizes.size() < 2 || 2 * seen_once > std::ssize(sizes) || !nearly_complete) return false;

  // Were the factor independent of time, the pairs of rows that share both would be about Poisson,
  // with mean (pairs that share a period) (pairs that share a level) / (all pairs). None do, and
  // the chance of that is exp(-mean).
  double share_period = 0;
  double share_level = 0;
  for (Index period = 0; period < periods.count(); ++period)
    share_period += pairs_among(static_cast<double>(periods.rows_of(period).size()));
  for (const double size : sizes) share_level += pairs_among(size);
  const double mean = share_period * share_level / pairs_among(rows);
  // Chance seldom fills a table of units by periods, either.
  const bool filled = rows >= 0.75 * static_cast<double>(std::ssize(sizes) * periods.count());
  return labelled ? filled || mean >= 5 : mean >= (filled ? 2 : 8);
}

/// The columns that name a panel's units, labels first. None if there are two ways to cut the rows.
std::vector<const Column*> find_units(const Frame& frame, const Periods& periods,
                                      const std::vector<const Column*>& outcomes) {
  struct Candidate {
    const Column* column;
    Column factor;
  };
  std::vector<Candidate> candidates;
  for (const Column& column : frame.columns) {
    if (!may_name_units(column, periods) || contains(outcomes, &column) || is_season(column))
      continue;
    Column factor = as_factor(column, frame.rows);
    if (is_unit(factor, periods, column.has_levels()))
      candidates.push_back({&column, std::move(factor)});
  }
  const auto is_labelled = [](const Candidate& one) { return one.column->has_levels(); };
  const auto codes = std::stable_partition(candidates.begin(), candidates.end(), is_labelled);
  // If any candidate has labels, only those compete. The unit is the one that is constant within
  // all the others, so a count that changes slowly, and so splits each unit, does not win.
  const std::span rivals(candidates.begin(),
                         codes == candidates.begin() ? candidates.end() : codes);
  const auto unit = std::ranges::find_if(rivals, [&](const Candidate& one) {
    return std::ranges::all_of(rivals, [&](const Candidate& other) {
      return is_constant_within(one.factor, other.factor, periods.dated());
    });
  });
  if (unit == rivals.end()) return {};
  std::vector<const Column*> units;
  for (const Candidate& candidate : candidates) {
    if (cut_alike(candidate.factor, unit->factor, periods.dated()))
      units.push_back(candidate.column);
  }
  return units;
}

/// Whether the first rows of a long table already show that a column is the time of neither a
/// series nor a panel. That saves sorting all the rows by it.
bool is_ruled_out_early(const Column& column, const Frame& frame, const Roles& roles,
                        const std::optional<Column>& group) {
  const Index rows = std::max<Index>(1024, frame.rows / 100);
  if (frame.rows < 4 * rows) return false;
  const Notations notations = notations_of(column, rows);
  if (notations == 0) return true;
  const Periods periods(column, rows, first_of(notations));
  if (few_enough_for_a_series(periods.repeats(), frame.rows)) return false;
  if (!roles.group.empty()) return !group || !periods.are_told_apart_by(*group);
  return std::ranges::none_of(frame.columns,
                              [&](const Column& unit) { return may_name_units(unit, periods); });
}

}  // namespace

bool may_name_units(const Column& column, const Periods& periods) {
  if (column.kind == Column::Kind::date || !column.fault.empty()) return false;
  const auto is_fractional = [&](Index row) { return column[row] > std::floor(column[row]); };
  const std::span<const Index> rows = periods.dated();
  return (rows.empty() || !is_fractional(rows.front())) && periods.are_told_apart_by(column) &&
         std::ranges::none_of(rows, is_fractional);
}

Periods periods_of(const Column& time, Index rows) {
  if (!time.fault.empty()) throw InputError(time.fault);
  const Notation notation = first_of(notations_of(time, rows));
  if (notation != Notation::none || time.kind != Column::Kind::text) return {time, rows, notation};
  // Other text sorts into time order only if it starts with a year and has one length.
  for (const std::string& label : time.levels) {
    if (label.size() != time.levels[0].size() || label.find_first_not_of("0123456789") < 4) {
      refuse(
          "the time column '{}' holds text such as '{}', whose order is unclear; use numbers or "
          "dates",
          time.name, label);
    }
  }
  return {time, rows, notation};
}

Timeline find_timeline(const Frame& frame, const Roles& roles, const std::optional<Column>& group,
                       const std::vector<const Column*>& outcomes, bool for_lags) {
  if (roles.time == "none") return {};
  std::vector<Timeline> repeating;
  if (!roles.time.empty()) {
    const Column& time = frame.at(roles.time);
    Timeline given{&time, periods_of(time, frame.rows), true};
    if (given.periods->repeats() == 0) return given;
    repeating.push_back(std::move(given));
  }
  for (const Column& column : roles.time.empty() ? std::span(frame.columns) : std::span<Column>()) {
    if (!for_lags && is_ruled_out_early(column, frame, roles, group)) continue;
    const Notations notations = notations_of(column, frame.rows);
    if (notations == 0 || contains(outcomes, &column)) continue;
    Periods periods(column, frame.rows, first_of(notations));
    if (!is_convincing(column, periods)) continue;
    const bool series = periods.count() > 2 &&
                        few_enough_for_a_series(periods.repeats(), std::ssize(periods.dated()));
    if (series) return {&column, std::move(periods), true};
    if (periods.repeats() > 0) repeating.push_back({&column, std::move(periods)});
  }

  // A second column of times is not the unit, even if it tells the rows apart.
  std::vector<const Column*> barred = outcomes;
  for (const Timeline& timeline : repeating) barred.push_back(timeline.time);
  for (Timeline& timeline : repeating) {
    if (roles.group.empty()) timeline.units = find_units(frame, *timeline.periods, barred);
    if (group ? timeline.periods->are_told_apart_by(*group) : !timeline.units.empty()) {
      timeline.orders_rows = true;
      return std::move(timeline);
    }
  }
  return repeating.empty() ? Timeline() : std::move(repeating.front());
}

}  // namespace ridgelab
