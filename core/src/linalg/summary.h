#pragma once

#include <vector>

#include "linalg/blocks.h"

namespace ridgelab {

/// A'A for each group of blocks, block b being in group b % `groups`.
std::vector<Matrix> cross_products(const BlockSource& source, Index groups, const Run& run);

/// For a source that holds large factors as codes, the part of [D F]'[D F] that fixes the rest.
/// The sums of any parts of the rows add up to those of the whole.
Matrix level_sums(const BlockSource& source, const Run& run);

/// A'A from the `level_sums` of rows that are laid out as this source's are.
Matrix cross_products_of(const BlockSource& source, const Matrix& sums, const Run& run);

/// The upper triangular R with R'R = A'A: from the cross-products where they keep enough digits,
/// and otherwise by reflections. Not finite if A is not.
Matrix summarize(const BlockSource& source, const Run& run);

}  // namespace ridgelab
