#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace ridgelab {

/// Orthonormal columns whose span holds the vector of k / (lambda_j + k) for every k, with each
/// entry right to over nine digits.
///
/// Over j and k those form a Cauchy matrix, whose singular values fall geometrically, and the
/// faster the closer together the eigenvalues lie (Beckermann and Townsend 2017). So the
/// eigenvalues are cut into narrow bands, each of which needs about ten columns however many it
/// holds.
struct FilterBasis {
  /// Its columns are zero outside its rows, and the first of them is constant within those.
  struct Band {
    Index first_row, end_row;
    Index first_column, columns;
  };

  Matrix columns;
  std::vector<Band> bands;

  [[nodiscard]] Index size() const { return columns.cols(); }
};

/// For descending eigenvalues, after `free` rows of zeros for the unpenalised columns.
FilterBasis basis_of_ridge_filters(const Vector& lambda, Index free);

}  // namespace ridgelab
