#pragma once

#include "tuning/folds.h"

// A row with a frequency weight stands for that many observations, which may go to different folds.
namespace ridgelab {

/// Whether the weights are whole frequencies, and not all 1.
bool has_counts(const Design& design);

/// Each row as often as its count says, so that it is divided exactly as repeated rows would be.
/// Where that would make too many rows, the design as it is.
Design with_counts_written_out(const Design& design);

/// Each observation gets label j with a chance in proportion to `shares[j]`.
Division divide_at_random(const Design& design, const std::vector<double>& shares,
                          std::uint64_t seed);

/// The observations in order, in runs whose lengths are in proportion to the shares.
Division divide_in_order(const Design& design, const std::vector<double>& shares);

}  // namespace ridgelab
