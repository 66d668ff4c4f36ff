#include "multinomial/softmax.h"

#define HWY_TARGET_INCLUDE "multinomial/softmax.simd.cpp"
#include "simd/each_target.h"
#include "simd/panels-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

double softmax(const ClassRows& rows, Panels& odds, double* probabilities) {
  const Index classes = odds.rows() + 1;
  Vec loss = zero();
  for (Index i = 0; i < rows.count; i += kLanes) {
    double* cells = odds.strip(0) + offset_of(odds, i);
    double* p = probabilities + i;
    const Vec y = load(rows.classes + i);
    const Vec w = load(rows.weights + i);
    const auto is_own = [&](Index c) HWY_ATTR { return y == all(static_cast<double>(c)); };
    Vec top = zero();
    for (Index c = 1; c < classes; ++c) top = hn::Max(top, load(cells + (c - 1) * kWide));
    // The other classes are summed apart, so that 1 - p keeps its digits where p is nearly 1.
    Vec own = zero();
    Vec own_eta = zero();
    Vec others = zero();
    for (Index c = 0; c < classes; ++c) {
      const Vec eta = (c == 0 ? zero() : load(cells + (c - 1) * kWide)) - top;
      const Vec term = bounded_exp(eta);
      own = hn::IfThenElse(is_own(c), term, own);
      own_eta = hn::IfThenElse(is_own(c), eta, own_eta);
      others += hn::IfThenZeroElse(is_own(c), term);
      store(term, p + c * rows.stride);
    }
    loss = hn::MulAdd(w, logarithm_1p(others + (own - all(1))) - own_eta, loss);
    const Vec inverse = all(1) / (own + others);
    for (Index c = 0; c < classes; ++c) {
      // The floor keeps products of probabilities from being subnormal, which is slow.
      const Vec share = hn::Max(load(p + c * rows.stride) * inverse, all(1e-60));
      store(share, p + c * rows.stride);
      if (c == 0) continue;
      store(w * hn::IfThenElse(is_own(c), others * inverse, hn::Neg(share)),
            cells + (c - 1) * kWide);
    }
  }
  return 2 * total(loss);
}

void times_class_covariance(const ClassRows& rows, const double* probabilities, Panels& changes) {
  for (Index i = 0; i < rows.count; i += kLanes) {
    double* cells = changes.strip(0) + offset_of(changes, i);
    const double* p = probabilities + rows.stride + i;
    const Vec w = load(rows.weights + i);
    Vec mean = zero();
    for (Index c = 0; c < changes.rows(); ++c)
      mean = hn::MulAdd(load(p + c * rows.stride), load(cells + c * kWide), mean);
    for (Index c = 0; c < changes.rows(); ++c)
      store(w * load(p + c * rows.stride) * (load(cells + c * kWide) - mean), cells + c * kWide);
  }
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(softmax);
RIDGELAB_KERNEL(times_class_covariance);
