#include "family/likelihood.h"

#include <cassert>

#define HWY_TARGET_INCLUDE "family/likelihood.simd.cpp"
#include "simd/each_target.h"
// These must follow it, to be compiled for each target.
#include "family/families-inl.h"
#include "simd/panels-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

template <class Glm>
HWY_INLINE FitStatistics linearize_as(const Glm& glm, Observations rows, const double* eta,
                                      const double* step, double* root_weights,
                                      double* working_residuals) {
  Vec deviance = zero();
  Vec pearson = zero();
  Vec squares = zero();
  Vec skew = zero();
  Vec movement = zero();
  Vec gain = zero();
  Vec loss = all(-kInfinity);
  Vec wrong_side = all(-kInfinity);
  for (Index i = 0; i < rows.count; i += kLanes) {
    const Mask inside = hn::FirstN(kTag, rows.count - i);
    const Vec y = load(rows.y + i);
    const Vec own = hn::IfThenElseZero(inside, load(eta + i));
    const Vec link = rows.offset == nullptr ? own : own + load(rows.offset + i);
    const Vec weight =
        hn::IfThenElseZero(inside, rows.weights == nullptr ? all(1) : load(rows.weights + i));
    const Response response = glm.respond(link, y, rows.observed);
    const Vec residual = response.mean.residual;
    // The floor bounds the working residual of a badly missed row. It leaves the score exact.
    const Vec information =
        hn::Max(response.information, hn::MulAdd(hn::Abs(response.score), all(1e-12), all(1e-250)));
    const Vec working = response.score / information;
    store(hn::Sqrt(weight * information), root_weights + i);
    store(working, working_residuals + i);

    const Vec over_variance = Glm::canonical ? working : residual / response.variance;
    // The padding has y = 0, which not every distribution takes.
    const Vec term = glm.unit_deviance(link, y);
    deviance = hn::MulAdd(weight, Glm::facts.floor == 0 ? term : hn::IfThenElseZero(inside, term),
                          deviance);
    pearson = hn::MulAdd(weight * residual, over_variance, pearson);
    squares = hn::MulAdd(weight * residual, residual, squares);
    skew = hn::MulAdd((rows.frequencies ? weight : one_where(inside)) * over_variance,
                      glm.variance_slope(response.mean), skew);
    const Vec change = hn::IfThenElseZero(inside, load(step + i));
    movement = hn::Max(movement, hn::Abs(change) / hn::MulAdd(hn::Abs(own), all(1e-3), all(1)));
    gain = hn::Max(gain, Glm::toward_response(change, y));
    loss = hn::IfThenElse(inside, hn::Max(loss, hn::Neg(Glm::toward_response(change, y))), loss);
    wrong_side = hn::IfThenElse(inside, hn::Max(wrong_side, hn::Neg(Glm::toward_response(own, y))),
                                wrong_side);
  }
  return {total(deviance),    total(pearson), total(skew),    total(squares),
          greatest(movement), greatest(gain), greatest(loss), -greatest(wrong_side)};
}

FitStatistics linearize(const Observations& rows, const double* eta, const double* step,
                        double* root_weights, double* working_residuals) {
  FitStatistics found;
  with_family(rows.family, [&](const auto& glm) HWY_ATTR {
    found = linearize_as(glm, rows, eta, step, root_weights, working_residuals);
  });
  return found;
}

FitStatistics weigh_rows(const Observations& rows, const Predictor& at, const Predictor& step,
                         Panels& block) {
  assert(rows.y != nullptr && rows.count == block.rows());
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
    with_family(rows.family, [&](const auto& glm) HWY_ATTR {
      Vec rest = sum;
      for (Index row = i; row < rows.count; ++row) {
        const Vec y = all(rows.y == nullptr ? 0 : rows.y[row]);
        const Vec link =
            load(cells + row * kWide) + all(rows.offset == nullptr ? 0 : rows.offset[row]);
        rest = hn::MulAdd(all(rows.weights == nullptr ? 1 : rows.weights[row]),
                          glm.unit_deviance(link, y), rest);
      }
      sum = rest;
    });
    store(load(totals + col) + sum, totals + col);
  }
}

void unit_deviances(Family family, const double* y, double* eta, Index count) {
  with_family(family, [&](const auto& glm) HWY_ATTR {
    for (Index i = 0; i < count; i += kLanes)
      store(glm.unit_deviance(load(eta + i), load(y + i)), eta + i);
  });
}

void invert_link(Family family, double* eta, Index count) {
  with_family(family, [&]<class Glm>(const Glm&) HWY_ATTR {
    for (Index i = 0; i < count; i += kLanes)
      store(nan_where(hn::IsNaN(load(eta + i)), Glm::G::invert(load(eta + i))), eta + i);
  });
}

AtMean at_mean(Family family, double mean) {
  AtMean found{};
  with_family(family, [&]<class Glm>(const Glm& glm) HWY_ATTR {
    const double eta = Glm::G::of(mean);
    const Response response = glm.respond(all(eta), all(mean));
    found = {eta, hn::GetLane(response.mean.slope), hn::GetLane(response.information)};
  });
  return found;
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(linearize);
RIDGELAB_KERNEL(weigh_rows);
RIDGELAB_KERNEL(add_deviances);
RIDGELAB_KERNEL(unit_deviances);
RIDGELAB_KERNEL(invert_link);
RIDGELAB_KERNEL(at_mean);

#if HWY_ONCE
namespace ridgelab::simd {
double safe_step(Family family) {
  double found = 0;
  HWY_STATIC_DISPATCH(with_family)
  (family, [&](const auto& glm) { found = glm.longest_safe_step(); });
  return found;
}
}  // namespace ridgelab::simd

std::span<const ridgelab::Distribution> ridgelab::distributions() {
  static constexpr auto facts = simd::HWY_STATIC_DISPATCH(all_facts)<>();
  return facts;
}
#endif
