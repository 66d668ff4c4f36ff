#pragma once

#include <vector>

#include "linalg/blocks.h"

namespace ridgelab {

/// A'A for each group of blocks, block b being in group b % `groups`.
std::vector<Matrix> cross_products(const BlockSource& source, Index groups, const Run& run);

/// The upper triangular R with R'R = A'A: from the cross-products where they keep enough digits,
/// and otherwise by reflections. Not finite if A is not.
Matrix summarize(const BlockSource& source, const Run& run);

}  // namespace ridgelab
