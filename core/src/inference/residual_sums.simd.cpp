#include "inference/residual_sums.h"

#define HWY_TARGET_INCLUDE "inference/residual_sums.simd.cpp"
#include "simd/each_target.h"
#include "simd/panels-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

ResidualSums sum_residuals(const ResidualRows& rows, double least) {
  std::array<Vec, 4> powers = {zero(), zero(), zero(), zero()};
  Vec leverage = zero();
  Vec influence = zero();
  for (Index i = 0; i < rows.count; i += kLanes) {
    const Mask inside = hn::FirstN(kTag, rows.count - i);
    const Vec copies = load(rows.counts + i);
    const Vec each = all(1) / copies;
    const Vec h = hn::IfThenElseZero(inside, load(rows.leverages + i) * each);
    const Mask counted = hn::And(inside, all(1) - h >= all(least));
    const Vec inverse = hn::IfThenElseZero(counted, all(1) / (all(1) - h));
    const Vec e = load(rows.residuals + i);
    const Vec u = e * e * each * inverse;
    const Vec count = hn::IfThenElseZero(counted, copies);
    powers = {hn::MulAdd(count, u, powers[0]), hn::MulAdd(count, u * u, powers[1]),
              hn::MulAdd(count * u, u * u, powers[2]), powers[3] + count};
    leverage = hn::Max(leverage, h);
    influence = hn::Max(influence, u * h * inverse);
    store(u, rows.residuals + i);
    store(u * h * inverse, rows.leverages + i);
    store(count, rows.counts + i);
  }
  return {{total(powers[0]), total(powers[1]), total(powers[2]), total(powers[3])},
          greatest(leverage),
          greatest(influence)};
}

void add_powers_of_squares(const Panels& x, const double* counts, const double* u, Panels& sums) {
  for (Index col = 0; col < x.cols(); col += kLanes) {
    const double* cells = x.strip(0) + offset_of(x, col);
    std::array<Vec, 4> powers = {zero(), zero(), zero(), zero()};
    for (Index i = 0; i < x.rows(); ++i) {
      const Vec square = load(cells + i * kWide) * load(cells + i * kWide);
      const Vec first = all(counts[i]) * square;
      const Vec second = first * square;
      powers = {powers[0] + first, powers[1] + second, hn::MulAdd(second, square, powers[2]),
                hn::MulAdd(first, all(u[i]), powers[3])};
    }
    for (Index k = 0; k < 4; ++k) store(load(&sums(k, col)) + powers[k], &sums(k, col));
  }
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(sum_residuals);
RIDGELAB_KERNEL(add_powers_of_squares);
