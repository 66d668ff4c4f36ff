#pragma once

#include "simd/kernel.h"
#include "simd/panels.h"

namespace ridgelab::simd {

/// Some rows' leave-one-out residuals, for a strip of responses, as ratios of weighted sums.
struct DeletedRows {
  /// A strip for each term of the numerator, and a last one for what it starts from.
  const Panels& parts;
  /// A column for each term of the divisor, and what that starts from, padded.
  const Panels& leverages;
  const double* divisors;
};

/// For each strip t of `weights`, adds to a row of lanes of `totals` the sum over the rows i of
///   ((start_i + sum_s parts_is t_s) / (divisors_i + sum_s leverages_is t_s))^2.
extern const Kernel<void(const DeletedRows& rows, const Panels& weights, double* totals)>
    add_deleted_squares;

}  // namespace ridgelab::simd
