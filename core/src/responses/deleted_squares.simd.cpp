#include "responses/deleted_squares.h"

#define HWY_TARGET_INCLUDE "responses/deleted_squares.simd.cpp"
#include "simd/each_target.h"
// These must follow it, to be compiled for each target.
#include "simd/vector-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

constexpr Index kHeight = 4;

/// The rows from `top` on, for `width` candidates from `first` on, in one vector of lanes.
template <Index width>
HWY_INLINE void add_tile_of_squares(const DeletedRows& rows, const Panels& weights, Index top,
                                    Index first, Index lane, double* totals) {
  const Index terms = weights.rows();
  std::array<std::array<Vec, width>, kHeight> errors;
  std::array<std::array<Vec, width>, kHeight> divisors;
  HWY_UNROLL(4)
  for (Index i = 0; i < kHeight; ++i) {
    HWY_UNROLL(3)
    for (Index j = 0; j < width; ++j) {
      errors[i][j] = load(rows.parts.strip(terms) + (top + i) * kWide + lane);
      divisors[i][j] = all(rows.divisors[top + i]);
    }
  }
  for (Index s = 0; s < terms; ++s) {
    const double* parts = rows.parts.strip(s) + top * kWide + lane;
    const double* leverages = rows.leverages.strip(s / kWide) + top * kWide + s % kWide;
    std::array<Vec, width> weight;
    HWY_UNROLL(3)
    for (Index j = 0; j < width; ++j) weight[j] = load(weights.strip(first + j) + s * kWide + lane);
    HWY_UNROLL(4)
    for (Index i = 0; i < kHeight; ++i) {
      const Vec part = load(parts + i * kWide);
      const Vec leverage = all(leverages[i * kWide]);
      HWY_UNROLL(3)
      for (Index j = 0; j < width; ++j) {
        errors[i][j] = hn::MulAdd(part, weight[j], errors[i][j]);
        divisors[i][j] = hn::MulAdd(leverage, weight[j], divisors[i][j]);
      }
    }
  }
  const Index height = rows.parts.rows() - top;
  HWY_UNROLL(3)
  for (Index j = 0; j < width; ++j) {
    Vec sum = zero();
    HWY_UNROLL(4)
    for (Index i = 0; i < kHeight; ++i) {
      const Vec deleted = errors[i][j] / divisors[i][j];
      if (i < height) sum = hn::MulAdd(deleted, deleted, sum);
    }
    double* total = totals + (first + j) * kWide + lane;
    store(load(total) + sum, total);
  }
}

void add_deleted_squares(const DeletedRows& rows, const Panels& weights, double* totals) {
  constexpr Index width = kLanes == kWide ? 3 : 1;
  for (Index top = 0; top < rows.parts.rows(); top += kHeight) {
    for (Index lane = 0; lane < kWide; lane += kLanes) {
      Index first = 0;
      for (; first + width <= weights.strips(); first += width)
        add_tile_of_squares<width>(rows, weights, top, first, lane, totals);
      for (; first < weights.strips(); ++first)
        add_tile_of_squares<1>(rows, weights, top, first, lane, totals);
    }
  }
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(add_deleted_squares);
