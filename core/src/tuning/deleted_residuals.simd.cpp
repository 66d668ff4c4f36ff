#include "tuning/deleted_residuals.h"

#define HWY_TARGET_INCLUDE "tuning/deleted_residuals.simd.cpp"
#include "simd/each_target.h"
// These must follow it, to be compiled for each target.
#include "simd/panels-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

template <Index width>
HWY_INLINE void delete_rows(const ScoredRows& rows, const Panels& shrinkage,
                            const Panels& complement, Index col, Panels& out) {
  constexpr Index height = kLanes == kWide ? 4 : 2;
  const Index count = rows.scores.rows();
  const Index stride = rows.scores.stride();
  const double* all_scores = rows.scores.strip(0);
  const double* shares = rows.shares.data();
  std::array<const double*, width> shrinkages;
  std::array<const double*, width> complements;
  std::array<double*, width> outs;
  for (Index v = 0; v < width; ++v) {
    shrinkages[v] = shrinkage.strip(0) + offset_of(shrinkage, col + v * kLanes);
    complements[v] = complement.strip(0) + offset_of(complement, col + v * kLanes);
    outs[v] = out.strip(0) + offset_of(out, col + v * kLanes);
  }
  for (Index top = 0; top < count; top += height) {
    std::array<std::array<Vec, width>, height> residuals;
    std::array<std::array<Vec, width>, height> divisors;
    HWY_UNROLL(4)
    for (Index i = 0; i < height; ++i) {
      HWY_UNROLL(2)
      for (Index v = 0; v < width; ++v) {
        residuals[i][v] = all(rows.residuals[top + i]);
        divisors[i][v] = all(rows.one_minus_h[top + i]);
      }
    }
    for (Index k = rows.free; k < shrinkage.rows(); ++k) {
      const double* scores = all_scores + (k >> 3) * stride + (k & (kWide - 1)) + top * kWide;
      HWY_UNROLL(4)
      for (Index i = 0; i < height; ++i) {
        const Vec score = all(scores[i * kWide]);
        const Vec square = score * score;
        HWY_UNROLL(2)
        for (Index v = 0; v < width; ++v) {
          residuals[i][v] = hn::MulAdd(score, load(shrinkages[v] + k * kWide), residuals[i][v]);
          divisors[i][v] = hn::MulAdd(square, load(complements[v] + k * kWide), divisors[i][v]);
        }
      }
    }
    // Two rows share a division, which takes as long as all the rest when there are few
    // components.
    HWY_UNROLL(4)
    for (Index i = 0; i < height; ++i) {
      const Vec share = all(shares[top + i]);
      HWY_UNROLL(2)
      for (Vec& divisor : divisors[i]) divisor = hn::MulAdd(share, divisor, all(1) - share);
    }
    HWY_UNROLL(2)
    for (Index i = 0; i < height; i += 2) {
      HWY_UNROLL(2)
      for (Index v = 0; v < width; ++v) {
        const Vec second = top + i + 1 < count ? divisors[i + 1][v] : all(1);
        const Vec inverse = all(1) / (divisors[i][v] * second);
        store(residuals[i][v] * (second * inverse), outs[v] + (top + i) * kWide);
        store(residuals[i + 1][v] * (divisors[i][v] * inverse), outs[v] + (top + i + 1) * kWide);
      }
    }
  }
}

void delete_each_row(const ScoredRows& rows, const Panels& shrinkage, const Panels& complement,
                     Panels& out) {
  Index col = 0;
  for (; col + kLanes < out.cols(); col += 2 * kLanes)
    delete_rows<2>(rows, shrinkage, complement, col, out);
  if (col < out.cols()) delete_rows<1>(rows, shrinkage, complement, col, out);
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(delete_each_row);
