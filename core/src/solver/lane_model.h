#pragma once

#include "ridgelab/family.h"
#include "simd/lanes.h"

namespace ridgelab::simd {

/// A GLM in each lane. The first `penalized` columns of `x` are penalised, and `size` are used.
struct LaneModel {
  static constexpr Index scratch_size(Index rows, Index size) {
    return (2 * rows + size * (size + 2)) * kWide;
  }

  Family family;
  const Lanes& x;
  const Lanes& y;
  /// Stands in for the family's own, if that is a shape that can be estimated.
  const Lanes& shape;
  Index penalized;
  Index size;
  /// Pearson's statistic is wanted. A response of single events has no dispersion to test.
  bool dispersed;
  Buffer& scratch;
};

/// Rows of the statistics of a fit; see `FitStatistics`.
enum StatisticRow : Index { kDeviance, kPearson, kPearsonSkew, kSquares, kStatisticRows };

}  // namespace ridgelab::simd
