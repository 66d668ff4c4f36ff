#pragma once

#include "simd/kernel.h"
#include "solver/lane_model.h"

namespace ridgelab::simd {

/// Minimises deviance - strength log det X'WX in each lane, from `start`, by the method of
/// `JeffreysObjective`. The solution is NaN in a lane where none is found, or whose strength is
/// NaN.
extern const Kernel<void(const LaneModel& model, const double* strength, const Lanes& start,
                         Lanes& solution)>
    lane_firth;

}  // namespace ridgelab::simd
