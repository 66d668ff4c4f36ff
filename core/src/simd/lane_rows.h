#pragma once

#include <vector>

#include "simd/kernel.h"
#include "simd/lane_spectra.h"

// Work on the rows of a data set in each lane.
namespace ridgelab::simd {

/// Multiplication by the lower Cholesky factor L of a correlation matrix.
struct Mixing {
  Index size = 0;
  /// L by rows.
  std::vector<double> factor;
  /// Not NaN if each entry of L is this times the one above it, below the first subdiagonal. That
  /// holds for equal and for autoregressive correlations, and makes a row cost O(p).
  double decay = kNaN;
};

/// Correlates the first columns of each row.
extern const Kernel<void(const Mixing& mixing, Lanes& rows)> correlate;

/// |L'x|^2 for the rows of lanes at `x`.
extern const Kernel<void(const Mixing& mixing, const double* x, Index lanes, double* out)>
    quadratic_form;

/// Centres the first `cols` columns, or not, and then divides them by their lengths if `scales` is
/// given, leaving the lengths there.
extern const Kernel<void(Lanes& rows, Index cols, bool center, Lanes* scales)> standardize;

/// The upper triangle of X'X. With `triangular`, X is known to be.
extern const Kernel<void(const Lanes& rows, bool triangular, Lanes& out)> lane_gram;

/// From centred rows of [X e] and their spectra: each row's scores, its least-squares residual, and
/// 1 - leverage.
extern const Kernel<void(const Lanes& rows, const Lanes& noise, const LaneSpectra& spectra,
                         bool intercept, Lanes& scores)>
    lane_scores;

/// The leave-one-out sum of squares, where shrinkage adds the scores times `shrinkage` to the
/// residuals and frees their squares times `complement` of the leverages.
extern const Kernel<void(const Lanes& scores, const double* shrinkage, const double* complement,
                         double* out)>
    lane_press;

/// From the cross-products of [A 1] over all the rows and over those held out, the cross-products
/// of A over the training rows and over those held out: if `center`, both about the training means.
extern const Kernel<void(const Lanes& total, const Lanes& fold, bool center, Lanes& training,
                         Lanes& held_out)>
    split_cross_products;

/// Adds the squared errors of predicting X beta + noise * e by X slopes, given the cross-products
/// of [X e].
extern const Kernel<void(const Lanes& cross, const Lanes& beta, const Lanes& noise,
                         const double* slopes, double* sums)>
    add_squared_errors;

}  // namespace ridgelab::simd
