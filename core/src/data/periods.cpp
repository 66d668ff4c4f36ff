#include "data/periods.h"

#include <algorithm>
#include <cmath>

#include "base/lists.h"

namespace ridgelab {

Periods::Periods(const Column& time, Index rows, Notation notation)
    : notation_(notation),
      times_(times_of(time, rows, notation)),
      order_(ordered_by(
          rows, [&](Index row) { return std::isnan(times_[row]) ? kInfinity : times_[row]; })) {
  std::size_t place = 0;
  for (; place < order_.size() && times_[order_[place]] < kInfinity; ++place) {
    if (place == 0 || times_[order_[place]] != times_[order_[place - 1]]) starts_.push_back(place);
  }
  starts_.push_back(place);
}

bool Periods::are_told_apart_by(const Column& column) const {
  std::vector<double> values;
  const auto differ = [&](std::span<const Index> rows) {
    values.clear();
    for (const Index row : rows) {
      if (!std::isnan(column[row])) values.push_back(column[row]);
    }
    std::sort(values.begin(), values.end());
    return std::adjacent_find(values.begin(), values.end()) == values.end();
  };
  // Most columns repeat a value within a few rows, which saves sorting a long period.
  constexpr std::size_t few = 32;
  for (Index period = 0; period < count(); ++period) {
    const std::span<const Index> rows = rows_of(period);
    if ((rows.size() > few && !differ(rows.first(few))) || !differ(rows)) return false;
  }
  return true;
}

double regular_step(const std::vector<double>& gaps, double share) {
  if (gaps.empty()) return 0;
  const double least = *std::min_element(gaps.begin(), gaps.end());
  double singles = 0;
  double total = 0;
  for (const double gap : gaps) {
    // A day has 23 to 25 hours, and a month as a fraction of a year is rounded.
    if (gap > 1.1 * least) continue;
    singles += 1;
    total += gap;
  }
  const double step = total / singles;
  const auto is_multiple = [&](double gap) {
    return std::abs(gap / step - std::round(gap / step)) < 0.1;
  };
  const bool regular = step > 0 && singles >= share * static_cast<double>(gaps.size()) &&
                       std::ranges::all_of(gaps, is_multiple);
  return regular ? step : 0;
}

}  // namespace ridgelab
