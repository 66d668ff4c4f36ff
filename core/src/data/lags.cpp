#include "data/lags.h"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "ridgelab/text.h"

namespace ridgelab {
namespace {

/// Trading days skip a day of every week, and their holidays are no gaps either.
bool skips_a_weekday(const Periods& periods) {
  std::bitset<7> seen;
  for (const Index row : periods.dated()) {
    const double day = std::floor(periods.times()[row]);
    if (std::isfinite(day)) seen.set(static_cast<std::size_t>(std::fmod(std::fmod(day, 7) + 7, 7)));
  }
  return !seen.all();
}

}  // namespace

void Lags::line_up() {
  series_.resize(group_ == nullptr ? 1 : std::max<std::size_t>(group_->levels.size(), 1));
  const Index count = periods_ == nullptr ? rows_ : std::ssize(periods_->dated());
  for (Index place = 0; place < count; ++place) {
    const Index row = periods_ == nullptr ? place : periods_->order()[place];
    const double unit = group_ == nullptr ? 0 : (*group_)[row];
    if (std::isnan(unit)) continue;
    std::vector<Index>& rows = series_.at(static_cast<std::size_t>(unit));
    if (periods_ != nullptr && !rows.empty() &&
        time_of(rows.back(), false) == time_of(row, false)) {
      refuse("lag and diff need one row for each time, but rows {} and {} have the same '{}'{}",
             rows.back() + 1, row + 1, time_->name,
             group_ != nullptr
                 ? fmt::format(" and the same '{}'", group_->name)
                 : "; name the column of units as the group, or set the time to none to use the "
                   "order of the rows");
    }
    rows.push_back(row);
  }
  if (periods_ == nullptr) step_ = TimeStep();
  if (!step_) step_ = find_step();
  if (step_->months && !periods_->dated().empty() && !counts_days(periods_->notation()))
    refuse("the time column '{}' held dates when the model was fitted, but not here", time_->name);
}

double Lags::time_of(Index row, bool in_months) const {
  return in_months ? month_of(periods_->times()[row]) : periods_->times()[row];
}

std::vector<double> Lags::gaps(bool in_months) const {
  std::vector<double> found;
  for (const std::vector<Index>& rows : series_) {
    for (std::size_t i = 1; i < rows.size(); ++i)
      found.push_back(time_of(rows[i], in_months) - time_of(rows[i - 1], in_months));
  }
  return found;
}

TimeStep Lags::find_step() const {
  constexpr double share = 0.5;
  constexpr double shortest_month = 25;
  // The codes of other labels order them, but measure nothing.
  if (time_->has_levels() && periods_->notation() == Notation::none) return {};
  const std::vector<double> plain = gaps(false);
  const double step = regular_step(plain, share);
  if (!counts_days(periods_->notation()) || plain.empty()) return {step};
  const bool in_weeks =
      step > 0 && std::fmod(step, 7) == 0 &&
      std::ranges::all_of(plain, [&](double gap) { return std::fmod(gap, step) == 0; });
  if (!in_weeks && std::ranges::min(plain) >= shortest_month) {
    if (const double months = regular_step(gaps(true), share); months > 0) return {months, true};
  }
  return {std::abs(step - 1) < 0.1 && skips_a_weekday(*periods_) ? 0 : step};
}

std::vector<Index> Lags::by(Index steps) {
  if (series_.empty()) line_up();
  const double length = step().length;
  const bool months = step().months;
  std::vector<Index> earlier(rows_, kNone);
  for (const std::vector<Index>& rows : series_) {
    Index back = 0;
    for (Index i = 0; i < std::ssize(rows); ++i) {
      if (length == 0) {
        if (i >= steps) earlier[rows[i]] = rows[i - steps];
        continue;
      }
      const double wanted = time_of(rows[i], months) - length * static_cast<double>(steps);
      const double slack = months ? 0.5 : 0.1 * length;
      const auto miss = [&](Index place) {
        return std::abs(time_of(rows[place], months) - wanted);
      };
      while (back + 1 < i && miss(back + 1) <= miss(back)) ++back;
      if (back < i && miss(back) < slack) earlier[rows[i]] = rows[back];
    }
  }
  return earlier;
}

Note file_order_note() {
  return {"file_order",
          "There is no time column, so lag and diff follow the order of the rows in the file, "
          "taking the first as the earliest."};
}

void Lags::add_notes(std::vector<Note>& notes) const {
  if (series_.empty()) return;
  if (periods_ == nullptr) return notes.push_back(file_order_note());
  if (step().length == 0) return;
  const Index skips = std::ranges::count_if(gaps(step().months),
                                            [&](double gap) { return gap > 1.5 * step().length; });
  if (skips == 0) return;
  add_note(
      notes, "time_gaps",
      "Column '{}' has {}. Where lag or diff needs a time that is absent, its value is missing.",
      time_->name, counted(skips, "gap"));
}

}  // namespace ridgelab
