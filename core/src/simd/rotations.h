#pragma once

#include "base/numbers.h"
#include "simd/kernel.h"

// The inner loops of the eigenvalue and singular value decompositions of one large matrix.
// Matrices are stored by columns, `stride` apart, and columns and vectors are padded with zeros.
namespace ridgelab::simd {

/// One step of a Householder tridiagonalisation, fused so that the matrix is read once.
struct TridiagonalStep {
  double* matrix;  ///< Symmetric; the upper triangle is used.
  Index stride;
  const double* v;  ///< The matrix first loses v w' + w v'.
  const double* w;
  const double* next;  ///< Then it multiplies this.
};

/// Carries out the step on columns [begin, end), adding their share of the product to `product`.
extern const Kernel<void(const TridiagonalStep& step, Index begin, Index end, double* product)>
    update_and_multiply;

/// One-sided Jacobi: rotates pairs of columns until their first `measured` entries are orthogonal.
/// False if they do not settle.
extern const Kernel<bool(double* columns, Index stride, Index count, Index measured)> orthogonalize;

}  // namespace ridgelab::simd
