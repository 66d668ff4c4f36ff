#include "io/tables/estimates.h"

#include <algorithm>
#include <functional>

namespace ridgelab::io {

bool holds_estimates(const Result& result, const Table& table) {
  return result.find("parameters") != nullptr && table.find("estimate") != nullptr &&
         (table.name == "coefficients" || table.name == "ratios");
}

bool repeats_estimate(const Table& table, const Series& column) {
  if (!column.group.empty() || !column.name.starts_with("unbiased")) return false;
  const Series* twin = table.find(column.name == "unbiased" ? "estimate" : "std_error");
  const auto differ = [](double a, double b) { return a < b || a > b; };
  return twin != nullptr && std::ranges::equal(column.numbers, twin->numbers, std::not_fn(differ));
}

bool mark_outside_intervals(const Table& table, std::vector<Cell>& estimates) {
  const Series* lows = table.find("conf_low");
  const Series* highs = table.find("conf_high");
  // An interval in the estimate's own group is centred on it.
  if (lows == nullptr || highs == nullptr || lows->group == table.find("estimate")->group) {
    return false;
  }
  for (std::size_t row = 0; row < std::min(lows->numbers.size(), highs->numbers.size()); ++row) {
    Cell& cell = estimates[row];
    // A coefficient that a restriction fixes has an interval of no width, and differs from it only
    // by rounding.
    cell.marked = lows->numbers[row] < highs->numbers[row] &&
                  (cell.number < lows->numbers[row] || cell.number > highs->numbers[row]);
  }
  return std::ranges::any_of(estimates, &Cell::marked);
}

}  // namespace ridgelab::io
