#include "simd/exact_score.h"

#define HWY_TARGET_INCLUDE "simd/exact_score.cpp"
#include "simd/each_target.h"
#include "simd/panels-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

/// An unevaluated sum of two doubles (Ogita, Rump and Oishi 2005, "Accurate sum and dot product").
struct Exact {
  Vec high;
  Vec low;
};

HWY_INLINE Exact exact_sum(Vec a, Vec b) {
  const Vec sum = a + b;
  const Vec part = sum - a;
  return {sum, (a - (sum - part)) + (b - part)};
}

HWY_INLINE Exact exact_product(Vec a, Vec b) {
  const Vec product = a * b;
#if HWY_NATIVE_FMA
  return {product, hn::MulSub(a, b, product)};
#else
  const auto halves = [](Vec x) HWY_ATTR {
    const Vec spread = x * all(134217729);
    const Vec upper = spread - (spread - x);
    return Exact{upper, x - upper};
  };
  const Exact x = halves(a);
  const Exact y = halves(b);
  return {product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
#endif
}

HWY_INLINE Exact plus(Exact a, Exact b) {
  const Exact sum = exact_sum(a.high, b.high);
  return {sum.high, sum.low + (a.low + b.low)};
}

HWY_INLINE Exact times(Vec a, Exact b) {
  const Exact product = exact_product(a, b.high);
  return {product.high, hn::MulAdd(a, b.low, product.low)};
}

double add_exact_score(const Panels& a, const double* x, const double* weights, double* high,
                       double* low) {
  Vec squares = zero();
  for (Index row = 0; row < a.rows(); row += kLanes) {
    const auto cells = [&](Index i, Index col) HWY_ATTR {
      return load(a.strip(0) + offset_of(a, col) + (row + i) * kWide);
    };
    Square highs;
    Square lows;
    for (Index i = 0; i < kLanes; ++i) {
      Exact sum{zero(), zero()};
      for (Index col = 0; col < a.cols(); col += kLanes) {
        sum = plus(sum, exact_product(cells(i, col), load(x + col)));
      }
      highs[i] = sum.high;
      lows[i] = sum.low;
    }
    flip(highs);
    flip(lows);
    Exact residual{zero(), zero()};
    for (Index i = 0; i < kLanes; ++i) residual = plus(residual, {highs[i], lows[i]});
    residual = exact_sum(residual.high, residual.low);
    const Vec weight = hn::IfThenElseZero(hn::FirstN(kTag, a.rows() - row), load(weights + row));
    const Exact weighted = times(weight, residual);
    squares = hn::MulAdd(weighted.high, residual.high, squares);

    std::array<std::array<double, kLanes>, 2> parts;
    store(weighted.high, parts[0].data());
    store(weighted.low, parts[1].data());
    for (Index col = 0; col < a.cols(); col += kLanes) {
      Exact score{load(high + col), load(low + col)};
      for (Index i = 0; i < kLanes; ++i) {
        score = plus(score, times(cells(i, col), {all(parts[0][i]), all(parts[1][i])}));
      }
      store(score.high, high + col);
      store(score.low, low + col);
    }
  }
  return total(squares);
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(add_exact_score);
