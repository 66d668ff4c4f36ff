#pragma once

#include <span>

#include "simd/kernel.h"
#include "simd/panels.h"

// The eigenvalues and vectors of diag(poles) + z z', one to a lane.
namespace ridgelab::simd {

/// The eigenvalues are the roots of 1 + sum(z^2 / (poles - x)), and one follows each pole. A root
/// is held as the nearest pole and an offset, so that its distance from every pole keeps its
/// digits.
struct Secular {
  explicit Secular(Index count)
      : size(count), poles(padded(count) + 1), z(poles), origins(poles), offsets(poles) {}

  Index size;
  Buffer poles;  ///< Strictly ascending.
  Buffer z;      ///< None is zero.
  Buffer origins;
  Buffer offsets;
  int most_steps = 200;
};

/// Finds the roots, then replaces z by the vector for which they are exact (Gu and Eisenstat 1995).
/// That keeps the eigenvectors orthogonal however close the roots are. False if a root is not
/// found in `most_steps`.
extern const Kernel<bool(Secular& equation)> solve_secular;

/// Writes the eigenvectors from the `first` on, if any, with component j in row `rows[j]`.
extern const Kernel<void(const Secular& solved, Index first, std::span<const Index> rows,
                         Panels& vectors)>
    secular_vectors;

}  // namespace ridgelab::simd
