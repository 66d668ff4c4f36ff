#pragma once

#include "ridgelab/family.h"
#include "simd/kernel.h"
#include "simd/lanes.h"

namespace ridgelab::simd {

/// A GLM in each lane. The first `penalized` columns of `x` are penalised, and `size` are used.
struct LaneModel {
  Family family;
  const Lanes& x;
  const Lanes& y;
  Index penalized;
  Index size;
  /// Two vectors for each row, and `size` + 2 for each column.
  Buffer& scratch;
};

/// Coefficients, and the quadratic model of the likelihood around them.
struct LanePoint {
  LanePoint(Index lanes, Index rows, Index size)
      : at(lanes, size),
        score(lanes, size),
        information(lanes, size, size),
        eta(lanes * rows),
        skew(eta) {}

  Lanes at, score;
  Lanes information;  ///< Its upper triangle.
  /// The rows' linear predictors and third derivatives, for one vector of lanes after another.
  Buffer eta, skew;
};

/// Rows of the statistics that `lane_examine` gives; see `FitStatistics`.
enum StatisticRow : Index { kDeviance, kPearson, kPearsonSkew, kSquares, kStatisticRows };

/// Builds the quadratic model at `point.at` from the expected information, and the statistics there
/// if they are wanted.
extern const Kernel<void(const LaneModel& model, LanePoint& point, Lanes* statistics)> lane_examine;

/// Minimises deviance + penalty |slopes|^2, starting with the quadratic model in `point`, which is
/// left near the optimum. A lane is frozen once it converges. The solution is NaN in a lane that
/// has no finite one, or whose penalty is NaN.
extern const Kernel<void(const LaneModel& model, const double* penalty, LanePoint& point,
                         Lanes& solution)>
    lane_newton;

}  // namespace ridgelab::simd
