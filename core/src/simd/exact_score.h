#pragma once

#include "simd/kernel.h"
#include "simd/panels.h"

namespace ridgelab::simd {

/// With r = A x, adds A' diag(weights) r to `high` + `low` and returns r' diag(weights) r. Both
/// products are formed in double-double arithmetic.
extern const Kernel<double(const Panels& a, const double* x, const double* weights, double* high,
                           double* low)>
    add_exact_score;

}  // namespace ridgelab::simd
