#include "family/likelihood.h"

#include <cassert>

#define HWY_TARGET_INCLUDE "family/likelihood.simd.cpp"
#include "simd/each_target.h"
// These must follow it, to be compiled for each target.
#include "family/families-inl.h"
#include "simd/panels-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

/// One vector of rows. The padding has no weight, and otherwise repeats the first row, since not
/// every family takes zeros.
struct RowVector {
  HWY_INLINE RowVector(const Observations& rows, const double* predictors, Index i)
      : inside(hn::FirstN(kTag, rows.count - i)),
        y(at(rows.y, i)),
        own(at(predictors, i)),
        eta(rows.offset == nullptr ? own : own + at(rows.offset, i)),
        weight(hn::IfThenElseZero(inside, rows.weights == nullptr ? all(1) : at(rows.weights, i))) {
  }

  [[nodiscard]] HWY_INLINE Vec at(const double* values, Index i) const {
    return hn::IfThenElse(inside, load(values + i), all(values[0]));
  }

  Mask inside;
  Vec y;
  Vec own, eta;  ///< Without the offset, and with it.
  Vec weight;
};

template <class Glm>
HWY_NOINLINE void add_shape_terms(const Glm& glm, const Observations& rows, const double* eta,
                                  FitStatistics& found) {
  Vec score = zero();
  Vec information = zero();
  Vec saturated = zero();
  for (Index i = 0; i < rows.count; i += kLanes) {
    const RowVector row(rows, eta, i);
    const ShapeTerms terms = glm.shape_terms(row.y, Glm::G::mean(row.eta, row.y));
    score = hn::MulAdd(row.weight, terms.score, score);
    information = hn::MulAdd(row.weight, terms.information, information);
    if (!rows.observed) saturated = hn::MulAdd(row.weight, glm.saturated(row.y), saturated);
  }
  found.shape_score = total(score);
  found.shape_information = total(information);
  found.saturated = total(saturated);
}

template <class Glm>
HWY_NOINLINE FitStatistics linearize_as(const Glm& glm, Observations rows, const double* eta,
                                        const double* step, double* root_weights,
                                        double* working_residuals) {
  Vec deviance = zero();
  Vec pearson = zero();
  Vec largest = zero();
  Vec at_ends = zero();
  Vec squares = zero();
  Vec skew = zero();
  Vec movement = zero();
  Vec gain = zero();
  Vec loss = all(-kInfinity);
  Vec wrong_side = all(-kInfinity);
  Vec damped = zero();
  Vec scores = zero();
  Vec weights = zero();
  for (Index i = 0; i < rows.count; i += kLanes) {
    const RowVector row(rows, eta, i);
    const Response response = glm.respond(row.eta, row.y, rows.observed);
    const Vec residual = response.mean.residual;
    const Vec pace = Glm::pace(response.mean);
    // The floor bounds the working residual of a badly missed row. It leaves the score exact.
    const Vec information = hn::Max(
        response.information, hn::MulAdd(hn::Abs(response.score), pace * all(1e-12), all(1e-250)));
    const Vec working = response.score / information;
    store(hn::Sqrt(row.weight * information), root_weights + i);
    store(working, working_residuals + i);

    const Vec over_variance = Glm::canonical ? working : residual / response.variance;
    deviance +=
        hn::IfThenElseZero(row.weight > zero(), row.weight * glm.unit_deviance(row.eta, row.y));
    pearson = hn::MulAdd(row.weight * residual, over_variance, pearson);
    largest = hn::Max(largest, row.weight * residual * over_variance);
    squares = hn::MulAdd(row.weight * residual, residual, squares);
    skew = hn::MulAdd((rows.frequencies ? row.weight : one_where(row.inside)) * over_variance,
                      glm.variance_slope(response.mean), skew);
    at_ends += hn::IfThenElseZero(Glm::is_end(row.y), row.weight);
    damped += response.damped;
    scores = hn::MulAdd(row.weight, response.score, scores);
    weights = hn::MulAdd(row.weight, information, weights);

    const Vec change = pace * row.at(step, i);
    const Vec size = Glm::confined ? all(1) : hn::MulAdd(hn::Abs(row.own), all(1e-3), all(1));
    movement = hn::Max(movement, hn::Abs(change) / size);
    gain = hn::Max(gain, Glm::toward_response(change, row.y));
    loss = hn::Max(loss, hn::Neg(Glm::toward_response(change, row.y)));
    wrong_side = hn::Max(wrong_side, hn::Neg(Glm::toward_response(row.own, row.y)));
  }
  FitStatistics found{total(deviance),    total(pearson), total(skew),    total(squares),
                      greatest(movement), greatest(gain), greatest(loss), -greatest(wrong_side),
                      total(damped),      total(scores),  total(weights)};
  found.at_ends = total(at_ends);
  found.largest_pearson = greatest(largest);
  if constexpr (Glm::fits_shape) add_shape_terms(glm, rows, eta, found);
  return found;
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

void weight_slopes(const Observations& rows, double* eta) {
  with_family(rows.family, [&](const auto& glm) HWY_ATTR {
    // The last vector comes first, since its padding reads the first row.
    for (Index i = (rows.count - 1) / kLanes * kLanes; i >= 0; i -= kLanes) {
      const RowVector row(rows, eta, i);
      const Response response = glm.respond(row.eta, row.y);
      store(row.weight * response.information * response.growth, eta + i);
    }
  });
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
RIDGELAB_KERNEL(weight_slopes);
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

bool is_confined(Family family) {
  bool found = false;
  HWY_STATIC_DISPATCH(with_family)(family, [&](const auto& glm) { found = glm.confined; });
  return found;
}
}  // namespace ridgelab::simd

std::span<const ridgelab::Distribution> ridgelab::distributions() {
  static constexpr auto facts = simd::HWY_STATIC_DISPATCH(all_facts)<>();
  return facts;
}
#endif
