#pragma once

#include <vector>

#include "linalg/blocks.h"

namespace ridgelab {

/// A'A for each group of blocks, block b being in group b % `groups`.
std::vector<Matrix> cross_products(const BlockSource& source, Index groups, const Run& run);

/// For a source with implicit columns, the sums that its cross-products follow from. Those of any
/// parts of the rows add up to those of the whole.
Matrix cross_product_sums(const BlockSource& source, const Run& run);

/// A'A from the `cross_product_sums` of rows that are laid out as this source's are.
Matrix cross_products_of(const BlockSource& source, const Matrix& sums, const Run& run);

/// The cross-products A'A of a tall matrix, and the upper triangular R with R'R = A'A. Each is made
/// from the other only if it is asked for. Neither is finite if A is not.
class Gram {
 public:
  /// Takes a pass over the source, which must stay valid in case R needs another.
  Gram(BlockSource source, const Run& run);
  explicit Gram(Matrix root) : root_(std::move(root)) {}

  [[nodiscard]] Matrix cross_products(const Run& run) const {
    return cross_.size() > 0 ? cross_ : gram(root_, run);
  }
  /// From the cross-products where they keep enough digits, and otherwise by reflections.
  Matrix& root(const Run& run);
  /// Each column's mean, and its length about that. With `center`, the first column is the
  /// intercept, and without it the means are 0.
  std::pair<Vector, Vector> moments(bool center, const Run& run);

 private:
  BlockSource source_;
  Matrix cross_, root_;  ///< One of them is empty.
};

/// The upper triangular R with R'R = A'A.
inline Matrix summarize(const BlockSource& source, const Run& run) {
  return std::move(Gram(source, run).root(run));
}

}  // namespace ridgelab
