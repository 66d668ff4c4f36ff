// Work across the rows of panels, a vector of rows at a time.

#include "simd/panels.h"
#include "simd/vector-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

using Square = std::array<Vec, kLanes>;

/// Where the vector that starts at column `col` lies within a row.
HWY_INLINE Index offset_of(const Panels& m, Index col) {
  return (col >> 3) * m.stride() + (col & (kWide - 1));
}

/// Transposes a square of vectors by unshuffling it log2(lanes) times.
HWY_INLINE void flip([[maybe_unused]] Square& square) {
#if HWY_TARGET != HWY_SCALAR
  HWY_UNROLL(3)
  for (Index round = 1; round < kLanes; round *= 2) {
    Square next;
    HWY_UNROLL(4)
    for (Index i = 0; i < kLanes / 2; ++i) {
      next[i] = hn::ConcatEven(kTag, square[2 * i + 1], square[2 * i]);
      next[i + kLanes / 2] = hn::ConcatOdd(kTag, square[2 * i + 1], square[2 * i]);
    }
    HWY_UNROLL(8)
    for (Index i = 0; i < kLanes; ++i) square[i] = next[i];
  }
#endif
}

/// The square whose corner is at this cell, a vector for each of its columns.
HWY_INLINE Square load_flipped(const Panels& a, Index row, Index col) {
  const double* from = a.strip(0) + offset_of(a, col) + row * kWide;
  Square square;
  HWY_UNROLL(8)
  for (Index i = 0; i < kLanes; ++i) square[i] = load(from + i * kWide);
  flip(square);
  return square;
}

/// Lane i is the total of vector i.
HWY_INLINE Vec totals(Square square) {
#if HWY_TARGET != HWY_SCALAR
  HWY_UNROLL(3)
  for (Index count = kLanes / 2; count > 0; count /= 2) {
    HWY_UNROLL(4)
    for (Index i = 0; i < count; ++i) {
      square[i] = hn::ConcatEven(kTag, square[2 * i + 1], square[2 * i]) +
                  hn::ConcatOdd(kTag, square[2 * i + 1], square[2 * i]);
    }
  }
#endif
  return square[0];
}

/// For the rows from `row` on, a lane each: the sum of `term(cells, col, sum)` along the row.
template <class Term>
HWY_INLINE Vec sum_along_rows(const Panels& a, Index row, Term term) {
  Square sums;
  HWY_UNROLL(8)
  for (Vec& sum : sums) sum = zero();
  for (Index col = 0; col < a.cols(); col += kLanes) {
    const double* cells = a.strip(0) + offset_of(a, col) + row * kWide;
    HWY_UNROLL(8)
    for (Index i = 0; i < kLanes; ++i) sums[i] = term(load(cells + i * kWide), col, sums[i]);
  }
  return totals(sums);
}

HWY_INLINE Vec rows_times(const Panels& a, Index row, const double* x) {
  return sum_along_rows(a, row, [x](Vec cells, Index col, Vec sum) HWY_ATTR {
    return hn::MulAdd(cells, load(x + col), sum);
  });
}

/// `factors` starts with that of row `first`.
HWY_INLINE void scale_some_rows(Panels& a, Index first, Index count, const double* factors) {
  for (Index s = 0; s < a.strips(); ++s) {
    double* row = a.strip(s) + first * kWide;
    HWY_UNROLL(4)
    for (Index i = 0; i < count; ++i, row += kWide) {
      const Vec factor = all(factors[i]);
      for (Index v = 0; v < kWide; v += kLanes) store(factor * load(row + v), row + v);
    }
  }
}

RIDGELAB_END_TARGET_NAMESPACE
