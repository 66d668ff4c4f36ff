#pragma once

#include <functional>

#include "base/numbers.h"
#include "simd/kernel.h"

// Minimises a criterion of one parameter, in every lane at once.
//
// A scan of the whole range finds the best basin. A Chebyshev polynomial through a few more points
// then gives its minimum, with a closer look only where the polynomial does not fit. Two batches of
// evaluations thus usually do, which matters when each batch is a pass over the data. Where the
// scan shows a second basin, that is searched too.
namespace ridgelab::simd {

enum class Domain {
  /// From 0 to infinity, both of which are answers. Between `low` and `high` the criterion may have
  /// several minima; beyond them, one at most.
  positive,
  interval,
  integer,
};

struct Effort {
  double step;       ///< Of the scan, in log units.
  int nodes;         ///< An even number.
  double tolerance;  ///< The polynomial's last terms, as a share of the criterion's range.
  double noise;      ///< Relative differences in the criterion that mean nothing.
};

/// About nine digits of the parameter.
inline constexpr Effort kThorough{1, 16, 1e-7, 1e-13};
/// About five, which is far inside Monte Carlo error.
inline constexpr Effort kBrisk{1.25, 10, 1e-3, 1e-13};
/// About five near a given start, where each evaluation is an iterative fit.
inline constexpr Effort kFrugal{0.5, 6, 2e-2, 1e-11};

/// Fills `values` for `count` rows of candidates. NaN counts as worse than anything.
using Criterion = std::function<void(const double* candidates, Index count, double* values)>;

struct Search {
  Domain domain;
  Index lanes;
  const double* low;
  const double* high;
  /// If set, the scan is skipped and the nearest minimum downhill from here is taken.
  const double* start = nullptr;
  Effort effort = kThorough;
  /// With `start`: a stand-in for the criterion that is right for small values, and may be too
  /// low for large ones. If it beats the minimum found well below that, the search is made again
  /// from there.
  const Criterion* guide = nullptr;
};

/// NaN where the criterion has no value anywhere.
extern const Kernel<void(const Search& search, const Criterion& criterion, double* best)> minimize;

}  // namespace ridgelab::simd
