#pragma once

#include "simd/kernel.h"
#include "simd/lanes.h"
#include "simd/operations.h"

namespace ridgelab::simd {

/// A spectrum in each lane.
struct LaneSpectra {
  LaneSpectra() = default;
  LaneSpectra(Index lanes, Index p, bool with_vectors)
      : lambda(lanes, p),
        alpha(lanes, p),
        rotated_beta(lanes, p),
        scales(lanes, p),
        rss(lanes, 1),
        vectors(lanes, p, with_vectors ? p : 0),
        beside(lanes, p),
        network(sorting_network(p)) {
    std::fill(scales.cells().begin(), scales.cells().end(), 1.0);
  }

  Lanes lambda, alpha, rotated_beta, scales, rss;
  /// A row for each component. Without them, the rotations act on two vectors alone.
  Lanes vectors;
  /// For each eigenvalue.
  int most_sweeps = 30;

  /// Workspace.
  Lanes beside;
  SortingNetwork network;
};

/// The spectra of y = X beta + noise * e, from the upper triangle of the cross-products of [X e],
/// which is used up. With `unit`, X is first scaled to unit length. A lane whose X has lost rank,
/// or whose eigenvalues do not converge, gets NaN, and a study counts it as a failure.
extern const Kernel<void(Lanes& cross, const Lanes& beta, const Lanes& noise, bool unit,
                         LaneSpectra& out)>
    lane_decompose;

}  // namespace ridgelab::simd
