#pragma once

#include "robust/regression.h"

namespace ridgelab::robust {

/// A few sets of coefficients, from which the S-estimate is likely to be reached by descent. They
/// are the best of many random ones and of the one that is given.
std::vector<Vector> s_candidates(const Regression& rows, const Vector& given, std::uint64_t seed);

}  // namespace ridgelab::robust
