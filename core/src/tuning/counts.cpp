#include "tuning/counts.h"

#include <numeric>

#include "base/distributions.h"
#include "base/hash.h"

namespace ridgelab {
namespace {

/// The binomial quantile at u: by summing its terms where few are needed, and otherwise by the
/// normal approximation.
double binomial_quantile(double u, double trials, double chance) {
  if (chance > 0.5) return trials - binomial_quantile(1 - u, trials, std::max(0.0, 1 - chance));
  const double mean = trials * chance;
  if (mean > 50) {
    const double normal = mean + std::sqrt(mean * (1 - chance)) * t_quantile(u, kInfinity);
    return std::clamp(std::round(normal), 0.0, trials);
  }
  double term = std::exp(trials * std::log1p(-chance));
  double count = 0;
  for (; u > term && term > 0 && count < trials; ++count) {
    u -= term;
    term *= (trials - count) / (count + 1) * chance / (1 - chance);
  }
  return count;
}

/// `take(label, left)` says how many of a row's `left` observations get this label.
template <class Take>
Division divide(const Design& design, int labels, Take take) {
  std::vector<Index> positions;
  Buffer counts;
  Split split{.count = labels};
  for (Index i = 0; i < design.count(); ++i) {
    double left = design.copies(i);
    for (int label = 0; left > 0; ++label) {
      const double taken = label + 1 == labels ? left : take(label, left);
      if (taken == 0) continue;
      positions.push_back(i);
      counts.push_back(taken);
      split.labels.push_back(label);
      left -= taken;
    }
  }
  return {design.subset(positions, std::move(counts)), std::move(split)};
}

}  // namespace

bool has_counts(const Design& design) {
  if (!design.layout().frequency_weights) return false;
  for (Index i = 0; i < design.count(); ++i) {
    if (design.copies(i) != std::floor(design.copies(i))) return false;
  }
  return design.n() > static_cast<double>(design.count());
}

Design with_counts_written_out(const Design& design) {
  constexpr double most_rows = 1 << 16;
  if (!has_counts(design) || design.n() > most_rows) return design;
  std::vector<Index> positions;
  for (Index i = 0; i < design.count(); ++i)
    positions.insert(positions.end(), static_cast<std::size_t>(design.copies(i)), i);
  return design.subset(positions, Buffer(positions.size(), 1.0));
}

Division divide_at_random(const Design& design, const std::vector<double>& shares,
                          std::uint64_t seed) {
  std::vector<double> remaining(shares.size());
  std::partial_sum(shares.rbegin(), shares.rend(), remaining.rbegin());
  Hash random(seed);
  return divide(design, static_cast<int>(shares.size()), [&](int label, double left) {
    const double u = (static_cast<double>(random.add(label).value() >> 12) + 0.5) * 0x1p-52;
    return binomial_quantile(u, left, shares[label] / remaining[label]);
  });
}

Division divide_in_order(const Design& design, const std::vector<double>& shares) {
  std::vector<double> vacancies(shares.size());
  const double each = design.n() / std::accumulate(shares.begin(), shares.end(), 0.0);
  std::ranges::transform(shares, vacancies.begin(), [&](double s) { return std::round(s * each); });
  return divide(design, static_cast<int>(shares.size()), [&](int label, double left) {
    const double taken = std::min(left, vacancies[label]);
    vacancies[label] -= taken;
    return taken;
  });
}

}  // namespace ridgelab
