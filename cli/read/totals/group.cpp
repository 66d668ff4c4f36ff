#include <algorithm>
#include <cmath>

#include "cli/read/totals/search.h"

namespace ridgelab::cli {
namespace {

/// Stata stores numbers in single precision.
constexpr double stored_precision = 1e-7;

/// The unit of a value's last decimal: 1 for 120, and 0.01 for 1.25.
double last_place(double value) {
  double scale = 1;
  while (std::abs(value * scale - std::round(value * scale)) > 1e-12 * std::abs(value * scale))
    scale *= 10;
  return 1 / scale;
}

double digits_of(double size, double resolution) {
  return size > resolution ? std::log10(size / resolution) : 0;
}

}  // namespace

void Group::Moments::add(const Moments& more) {
  count += more.count;
  nonzero += more.nonzero;
  sum += more.sum;
  squares += more.squares;
  least = std::min(least, more.least);
  most = std::max(most, more.most);
}

void Group::add(std::span<const double> row) {
  ++rows_;
  for (std::size_t j = 0; j < row.size(); ++j) {
    const double x = row[j];
    if (!std::isnan(x)) columns_[j].add({1, x != 0 ? 1.0 : 0.0, x, x * x, x, x});
  }
}

void Group::add(const Group& other) {
  rows_ += other.rows_;
  for (std::size_t j = 0; j < columns_.size(); ++j) columns_[j].add(other.columns_[j]);
}

/// Where the statistic has several definitions, the one nearest to `value`.
double Group::Moments::statistic(Summary summary, double value) const {
  if (summary == Summary::least) return least;
  if (summary == Summary::most) return most;
  if (summary == Summary::count) return count;
  if (summary == Summary::median) return std::min(std::max(value, least), most);
  if (summary == Summary::mean) return sum / count;
  const double scatter = std::max(squares - sum * sum / count, 0.0);
  const double of_sample = std::sqrt(scatter / (count - 1));
  const double of_population = std::sqrt(scatter / count);
  return std::abs(value - of_sample) < std::abs(value - of_population) ? of_sample : of_population;
}

void Group::compare_sum(double value, const Moments& column, Agreement& agreement) {
  // Terms that were each rounded to the unit u leave an error whose standard deviation is
  // u sqrt(n / 12), so u sqrt(n) is 3.5 of those. It is allowed up to 1% of the sum.
  const double error = std::abs(value - column.sum);
  const double size = std::abs(column.sum);
  const double exact = stored_precision * std::sqrt(column.squares * column.count);
  const bool equal = error <= exact || (column.count > 1 && error <= 0.01 * size &&
                                        error <= last_place(value) * std::sqrt(column.count));
  if (!equal || !std::isfinite(exact)) {
    agreement.outside += value < column.least || value > column.most ? 1 : 0;
  } else if (column.nonzero == 0) {
    --agreement.filled;
  } else {
    ++agreement.equal;
    if (error <= exact && column.nonzero >= 4 && size > 2) {
      ++agreement.long_sums;
      if (column.nonzero >= 15 && size > 3 * std::max(column.most, -column.least))
        ++agreement.towering_sums;
    }
    if (column.nonzero > 1)
      agreement.digits += digits_of(size, std::max({last_place(value), 2 * error, exact}));
  }
}

Agreement Group::compare(std::span<const double> row, Summary summary) const {
  Agreement agreement{.rows = rows_};
  for (std::size_t j = 0; j < row.size(); ++j) {
    const double value = row[j];
    const Moments& column = columns_[j];
    if (!std::isfinite(value)) continue;
    ++agreement.filled;
    if (summary < Summary::mean) {
      compare_sum(value, column, agreement);
      continue;
    }
    const double statistic = column.statistic(summary, value);
    const double unit = std::max(last_place(value), 2 * stored_precision * std::abs(value));
    const bool rounded = summary == Summary::mean || summary == Summary::sd;
    if (std::abs(value - statistic) <=
        (rounded ? 0.6 * unit : stored_precision * std::abs(value))) {
      ++agreement.equal;
      if (summary == Summary::median) continue;
      agreement.digits +=
          digits_of(summary == Summary::count ? column.count : column.most - column.least, unit);
    } else if (value < column.least || value > column.most) {
      ++agreement.outside;
    }
  }
  return agreement;
}

}  // namespace ridgelab::cli
