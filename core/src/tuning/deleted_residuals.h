#pragma once

#include "simd/kernel.h"
#include "simd/panels.h"

namespace ridgelab::simd {

/// Some rows as least squares leaves them. Vectors over the rows are padded.
struct ScoredRows {
  Panels scores;
  Index free = 0;  ///< The first scores, which nothing shrinks.
  Buffer residuals;
  Buffer one_minus_h;  ///< h is the leverage.
  /// Where a row stands for several, the part of it that is left out.
  Buffer shares;
};

/// The residual of the fit without row i, for each candidate filter f. With the scores s, it is
///   (e_i + sum_j s_ij shrinkage_j) / (1 - h_i + sum_j s_ij^2 complement_j),
/// where complement_j = 1 - f_j, and shrinkage_j = sqrt(lambda_j) (1 - f_j) (alpha_j - target_j) is
/// what the filter takes from the fit. This is exact for ridge (Allen 1974).
extern const Kernel<void(const ScoredRows& rows, const Panels& shrinkage, const Panels& complement,
                         Panels& out)>
    delete_each_row;

}  // namespace ridgelab::simd
