#include "simd/moments.h"

#define HWY_TARGET_INCLUDE "simd/moments.cpp"
#include "simd/each_target.h"
#include "simd/vector-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

template <Index width>
HWY_INLINE double* dots(const double* x, const double* others, Index stride, double* out) {
  std::array<Vec, width> sums;
  HWY_UNROLL(8)
  for (Vec& sum : sums) sum = zero();
  for (Index i = 0; i < stride; i += kLanes) {
    HWY_UNROLL(8)
    for (Index j = 0; j < width; ++j)
      sums[j] = hn::MulAdd(load(x + i), load(others + j * stride + i), sums[j]);
  }
  HWY_UNROLL(8)
  for (const Vec& sum : sums) *out++ = total(sum);
  return out;
}

void moments(std::span<const double* const> rows, Index count, bool full, double* scratch,
             double* out) {
  const Index size = std::ssize(rows);
  const Index stride = ceil_div(count, kLanes) * kLanes;
  double* used = scratch + size * stride;
  Vec counted = zero();
  for (Index i = 0; i < stride; i += kLanes) {
    Mask finite = hn::FirstN(kTag, std::min(kLanes, count - i));
    for (const double* row : rows) finite = hn::And(finite, hn::IsFinite(load(row + i)));
    store(one_where(finite), used + i);
    counted += one_where(finite);
  }
  out[0] = total(counted);

  for (Index r = 0; r < size; ++r) {
    Vec sum = zero();
    Vec largest = all(-kInfinity);
    for (Index i = 0; i < stride; i += kLanes) {
      const Mask use = load(used + i) > zero();
      sum += hn::IfThenElseZero(use, load(rows[r] + i));
      largest = hn::Max(largest, hn::IfThenElse(use, load(rows[r] + i), all(-kInfinity)));
    }
    const double mean = total(sum) / std::max(out[0], 1.0);
    out[1 + r] = mean;
    out[1 + size + r] = out[0] > 0 ? greatest(largest) : 0;
    for (Index i = 0; i < stride; i += kLanes) {
      store(hn::IfThenElseZero(load(used + i) > zero(), load(rows[r] + i) - all(mean)),
            scratch + r * stride + i);
    }
  }

  out += 1 + 2 * size;
  for (Index r = 0; r < size; ++r) {
    const double* x = scratch + r * stride;
    const Index end = full ? size : r + 1;
    Index other = r;
    for (; other + 4 <= end; other += 4) out = dots<4>(x, scratch + other * stride, stride, out);
    for (; other < end; ++other) out = dots<1>(x, scratch + other * stride, stride, out);
  }
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(moments);
