#pragma once

#include "simd/kernel.h"
#include "simd/panels.h"

// The row-by-row arithmetic of inference/inspection.cpp.
namespace ridgelab::simd {

/// Padded arrays over a block's rows, each of which is overwritten.
struct ResidualRows {
  Index count;
  /// e, and then u = e^2 / (1 - h).
  double* residuals;
  /// h, and then u h / (1 - h), which is Cook's distance times phi and the rank.
  double* leverages;
  /// How many observations a row stands for; 0 afterwards if the fit passes through it.
  double* counts;
};

struct ResidualSums {
  /// Of u, u^2, u^3 and 1, over the observations.
  std::array<double, 4> powers;
  double highest_leverage, highest_influence;
};

/// A row with 1 - h below `least` is one that the fit passes through.
extern const Kernel<ResidualSums(const ResidualRows& rows, double least)> sum_residuals;

/// For each column x, adds sum c s, sum c s^2, sum c s^3 and sum c u s to the four rows of `sums`,
/// where s = x^2 and c is a row's count.
extern const Kernel<void(const Panels& x, const double* counts, const double* u, Panels& sums)>
    add_powers_of_squares;

}  // namespace ridgelab::simd
