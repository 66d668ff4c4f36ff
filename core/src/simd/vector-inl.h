// The vector of doubles that every kernel works in, and its arithmetic.

#if defined(RIDGELAB_SIMD_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RIDGELAB_SIMD_VECTOR_INL_H
#undef RIDGELAB_SIMD_VECTOR_INL_H
#else
#define RIDGELAB_SIMD_VECTOR_INL_H
#endif

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/numbers.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Vec = hn::Vec<Doubles>;
using Mask = decltype(hn::FirstN(Doubles(), 0));
inline constexpr Doubles kTag;
inline constexpr Index kLanes = hn::MaxLanes(kTag);

HWY_INLINE Vec all(double x) { return hn::Set(kTag, x); }
HWY_INLINE Vec zero() { return hn::Zero(kTag); }
HWY_INLINE Vec load(const double* from) { return hn::LoadU(kTag, from); }
HWY_INLINE void store(Vec x, double* to) { hn::StoreU(x, kTag, to); }
HWY_INLINE double total(Vec x) { return hn::GetLane(hn::SumOfLanes(kTag, x)); }
HWY_INLINE double greatest(Vec x) { return hn::GetLane(hn::MaxOfLanes(kTag, x)); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kTag, mask); }
HWY_INLINE Vec one_where(Mask mask) { return hn::IfThenElseZero(mask, all(1)); }
HWY_INLINE Vec nan_where(Mask mask, Vec x) { return hn::IfThenElse(mask, all(kNaN), x); }

/// Highway's Exp and Log leave the edges of their ranges undefined. These follow IEEE there.
HWY_INLINE Vec exponential(Vec x) {
  return nan_where(hn::IsNaN(x), hn::Exp(kTag, hn::Min(x, all(710))));
}

/// exp(x) for x up to 700, to within an ulp or two, and 1e-304 for x below -700. With no cases to
/// tell apart it takes half the instructions of Highway's, and GLMs and searches spend their time
/// here.
HWY_INLINE Vec bounded_exp(Vec x) {
  // Adding this leaves a whole number, with the exponent's bias, in the lowest bits.
  const Vec rounder = all(0x1.8p52 + 1023);
  x = hn::Max(all(-700), x);
  const Vec rounded = hn::MulAdd(x, all(std::numbers::log2e), rounder);
  const Vec twos = rounded - rounder;
  const Vec r = hn::NegMulAdd(twos, all(1.90821492927058770002e-10),
                              hn::NegMulAdd(twos, all(6.93147180369123816490e-01), x));
  const Vec square = r * r;
  const auto series = [&](std::initializer_list<double> factorials) HWY_ATTR {
    Vec sum = all(1 / *factorials.begin());
    HWY_UNROLL(8)
    for (const double* next = factorials.begin() + 1; next < factorials.end(); ++next)
      sum = hn::MulAdd(sum, square, all(1 / *next));
    return sum;
  };
  const Vec sum = hn::MulAdd(r, series({39916800, 362880, 5040, 120, 6, 1}),
                             series({479001600, 3628800, 40320, 720, 24, 2, 1}));
  return sum * hn::BitCast(
                   kTag, hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), rounded)));
}

HWY_INLINE Vec logarithm(Vec x) {
  const Mask ordinary = hn::And(x > zero(), x < all(kInfinity));
  const Vec inside = hn::Log(kTag, x);
  if (HWY_LIKELY(hn::AllTrue(kTag, ordinary))) return inside;
  const Vec edge = hn::IfThenElse(x == zero(), all(-kInfinity), nan_where(x < zero(), x));
  return hn::IfThenElse(ordinary, inside, edge);
}

/// log(1 + x), corrected for the rounding of 1 + x.
HWY_INLINE Vec logarithm_1p(Vec x) {
  const Vec sum = all(1) + x;
  const Vec lost = (x - (sum - all(1))) / sum;
  return logarithm(sum) + hn::IfThenElseZero(hn::IsFinite(lost), lost);
}

RIDGELAB_END_TARGET_NAMESPACE

#endif
