#include "family/likelihood.h"

#define HWY_TARGET_INCLUDE "family/likelihood.simd.cpp"
#include "simd/each_target.h"
// These must follow it, to be compiled for each target.
#include "family/family-inl.h"
#include "simd/panels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ridgelab::simd::HWY_NAMESPACE {

FitStatistics linearize(const Observations& rows, const double* eta, const double* step,
                        double* root_weights, double* working_residuals) {
  const Family family = rows.family;
  Vec deviance = zero();
  Vec pearson = zero();
  Vec squares = zero();
  Vec skew = zero();
  Vec movement = zero();
  Vec gain = zero();
  Vec loss = all(-kInfinity);
  Vec shortfall = all(-kInfinity);
  for (Index i = 0; i < rows.count; i += kLanes) {
    const Mask inside = hn::FirstN(kTag, rows.count - i);
    const Vec y = load(rows.y + i);
    const Vec own = hn::IfThenElseZero(inside, load(eta + i));
    const Vec link = rows.offset == nullptr ? own : own + load(rows.offset + i);
    const Vec weight =
        hn::IfThenElseZero(inside, rows.weights == nullptr ? all(1) : load(rows.weights + i));
    const Response response = respond(family, link, y);
    // The floor bounds the working residual of a badly missed row. It leaves the score exact.
    const Vec variance =
        hn::Max(response.variance, hn::MulAdd(hn::Abs(response.residual), all(1e-12), all(1e-250)));
    const Vec working = response.residual / variance;
    store(hn::Sqrt(weight * variance), root_weights + i);
    store(working, working_residuals + i);

    deviance = hn::MulAdd(weight, unit_deviance(family, link, y, response), deviance);
    pearson = hn::MulAdd(weight * response.residual, working, pearson);
    squares = hn::MulAdd(weight * response.residual, response.residual, squares);
    skew = hn::MulAdd((rows.frequencies ? weight : one_where(inside)) * working,
                      variance_slope(family, response), skew);
    const Vec change = hn::IfThenElseZero(inside, load(step + i));
    movement = hn::Max(movement, hn::Abs(change) / hn::MulAdd(hn::Abs(own), all(1e-3), all(1)));
    gain = hn::Max(gain, toward_response(family, change, y));
    loss = hn::IfThenElse(inside, hn::Max(loss, hn::Neg(toward_response(family, change, y))), loss);
    shortfall = hn::IfThenElse(inside, hn::Max(shortfall, hn::Neg(toward_response(family, own, y))),
                               shortfall);
  }
  return {total(deviance),    total(pearson), total(skew),    total(squares),
          greatest(movement), greatest(gain), greatest(loss), -greatest(shortfall)};
}

FitStatistics weigh_rows(const Observations& rows, const Predictor& at, const Predictor& step,
                         Panels& block) {
  // So few rows are still in the nearest cache when they are scaled.
  constexpr Index few = 64;
  alignas(64) std::array<std::array<double, few>, 4> values;
  auto& [eta, change, root_weights, residuals] = values;
  FitStatistics statistics;
  for (Index first = 0; first < rows.count; first += few) {
    const Observations some = rows.part(first, std::min(few, rows.count - first));
    const auto predict = [&](const Predictor& by, Index i) HWY_ATTR {
      const Vec own = rows_times(block, first + i, by.coefficients);
      return by.rest == nullptr ? own : own + load(by.rest + first + i);
    };
    for (Index i = 0; i < some.count; i += kLanes) {
      store(predict(at, i), eta.data() + i);
      store(predict(step, i), change.data() + i);
    }
    statistics.add(
        linearize(some, eta.data(), change.data(), root_weights.data(), residuals.data()));
    double* response = &block(first, block.cols() - 1);
    for (Index i = 0; i < some.count; ++i) response[i * kWide] = residuals[i];
    scale_some_rows(block, first, some.count, root_weights.data());
  }
  return statistics;
}

void add_deviances(const Observations& rows, const Panels& eta, double* totals) {
  for (Index col = 0; col < eta.cols(); col += kLanes) {
    const double* cells = eta.strip(0) + offset_of(eta, col);
    Vec sum = zero();
    const bool plain_squares = rows.y == nullptr && rows.weights == nullptr;
    Index i = 0;
    for (; plain_squares && i + 4 <= rows.count; i += 4) {
      const auto square = [&](Index j, Vec plus) HWY_ATTR {
        return hn::MulAdd(load(cells + (i + j) * kWide), load(cells + (i + j) * kWide), plus);
      };
      sum += square(0, square(1, square(2, square(3, zero()))));
    }
    for (; i < rows.count; ++i) {
      const Vec y = all(rows.y == nullptr ? 0 : rows.y[i]);
      const Vec link = load(cells + i * kWide) + all(rows.offset == nullptr ? 0 : rows.offset[i]);
      const Vec deviance = unit_deviance(rows.family, link, y, respond(rows.family, link, y));
      sum = hn::MulAdd(all(rows.weights == nullptr ? 1 : rows.weights[i]), deviance, sum);
    }
    store(load(totals + col) + sum, totals + col);
  }
}

void unit_deviances(Family family, const double* y, double* eta, Index count) {
  for (Index i = 0; i < count; i += kLanes) {
    const Response response = respond(family, load(eta + i), load(y + i));
    store(unit_deviance(family, load(eta + i), load(y + i), response), eta + i);
  }
}

void invert_link(Family family, double* eta, Index count) {
  for (Index i = 0; i < count; i += kLanes) {
    const Vec link = load(eta + i);
    const Vec mean =
        family == Family::poisson ? exponential(link) : respond(family, link, zero()).mean;
    store(nan_where(hn::IsNaN(link), mean), eta + i);
  }
}

}  // namespace ridgelab::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ridgelab::simd {
RIDGELAB_KERNEL(linearize);
RIDGELAB_KERNEL(weigh_rows);
RIDGELAB_KERNEL(add_deviances);
RIDGELAB_KERNEL(unit_deviances);
RIDGELAB_KERNEL(invert_link);
}  // namespace ridgelab::simd
#endif
