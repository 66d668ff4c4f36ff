#pragma once

#include "inference/row_sums.h"

// One look at the residuals serves two ends: whether their variances differ in a way that makes an
// interval too short, and whether a few rows drive the fit.
namespace ridgelab {

/// Up to this many rows are all inspected. Of more, a sample of half to all of this many comes
/// first.
inline constexpr Index kMostSampled = 1536;

/// How often equal variances are taken for unequal ones. In a sample of large data the test has
/// power to spare, and a false alarm costs a pass over the rows.
inline constexpr double kLevelOfAllRows = 0.125;
inline constexpr double kLevelOfSample = 0.005;

/// Cook and Weisberg's (1982) mark of a row that moves the fit to the edge of a 50% confidence
/// region.
inline constexpr double kLargeCooksDistance = 1;

/// Those that are in the sample of `count` rows from position `first` on, out of `total`, counted
/// from `first`. The sample of a larger total lies within that of a smaller one.
std::vector<Index> sampled_positions(Index first, Index count, Index total);

/// Answers a query of the kind `inspection`, or given the sampled rows, of the kind `sample`.
RowSums inspect(const Design& design, const RowQuery& query, const Run& run);

void keep_if_influential(RowSums& sums, double row, double cooks_distance);

/// What the squared residuals are taken to vary as: those of normal errors, or as they are seen to
/// (Koenker 1981). The second raises fewer false alarms in skewed data, and has less power.
enum class Tails { normal, observed };

/// Whether the residuals are larger in the rows that weigh most in some slope. `level` is the
/// chance of saying so wrongly.
bool variances_differ(const RowSums& sums, double level, Tails tails = Tails::normal);

/// Whether a sample has the spread of all the rows, in its first so many slopes' weights and, if
/// this is not NaN, in the residuals. It has not where a few rows dominate.
bool is_representative(const RowSums& sample, Index slopes, double mean_squared_residual);

}  // namespace ridgelab
