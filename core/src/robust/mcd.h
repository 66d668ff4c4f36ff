#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace ridgelab::robust {

/// The rows of X that are not outliers by the reweighted minimum covariance determinant. Each
/// column has a median of about 0 and a MAD of about 1, and none depends on the others. `counts`
/// says how many observations each row stands for.
std::vector<Index> mcd_inliers(const Matrix& x, const Vector& counts, const Run& run);

}  // namespace ridgelab::robust
