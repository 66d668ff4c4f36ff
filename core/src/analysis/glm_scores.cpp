// How well held-out rows are predicted, in the measures that clinical papers report. A binary row
// with the weight w and the share y counts as w y events and w (1 - y) others.

#include "analysis/held_out.h"
#include "base/lists.h"
#include "solver/newton.h"

namespace ridgelab {
namespace {

using Array = Eigen::ArrayXd;

/// The chance that an event has a higher prediction than a non-event, ties counting a half.
double area_under_curve(const Array& eta, const Array& events, const Array& others) {
  const std::vector<Index> order = ordered_by(eta.size(), [&](Index i) { return eta[i]; });
  double below = 0;
  double pairs = 0;
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    double tied_events = 0;
    double tied_others = 0;
    for (; end < order.size() && eta[order[end]] == eta[order[first]]; ++end) {
      tied_events += events[order[end]];
      tied_others += others[order[end]];
    }
    pairs += tied_events * (below + tied_others / 2);
    below += tied_others;
  }
  return pairs / (events.sum() * others.sum());
}

/// The slope of the regression of the response on its linear predictor (Cox 1958). Below
/// 1, the predictions are too extreme. NaN if that fit does not exist.
double calibration_slope(const Predicted& rows, Index method) {
  const double mean = rows.y.dot(rows.weights) / rows.weights.sum();
  if (!(mean > 1e-12 && mean < 1 - 1e-12)) return kNaN;
  const auto layout = std::make_shared<Layout>(
      Layout{.family = rows.family,
             .sources = {Layout::ones(), {rows.eta.col(method).data(), 1}, {rows.y.data(), 1}},
             .names = {"(Intercept)", "log odds", "response"},
             .terms = {-1, 0},
             .free = 1,
             .weights = {rows.weights.data(), 1}});
  std::vector<Index> all = indices_below(rows.y.size());
  layout->choose_shift(all);
  layout->plan_blocks(rows.y.size());
  const auto decomposer = decompose({layout, std::move(all)}, {}, {.threads = 1});
  if (decomposer->linear_spectrum()->rank() == 0) return kNaN;
  const Optimum optimum = newton(*decomposer, null_model(*decomposer), {});
  return optimum.converged() ? optimum.coefficients[1] : kNaN;
}

}  // namespace

std::vector<Field> glm_scores(const Predicted& rows, Index method, const std::string& prefix) {
  const Index n = rows.y.size();
  const bool exists = n > 0 && rows.eta.col(method).allFinite();
  const Array eta = exists ? Array(rows.eta.col(method)) : Array::Zero(n);
  const Array shares = rows.weights / rows.weights.sum();
  Buffer buffer = to_buffer(eta);
  simd::invert_link(rows.family, buffer.data(), n);
  const Array means = Array::Map(buffer.data(), n);
  std::vector<Field> scores{
      {"rmse", std::sqrt((shares * (rows.y.array() - means).square()).sum())}};
  if (rows.family->binary) {
    const Array events = shares * rows.y.array();
    const Array others = shares - events;
    // The deviance of an outcome is -2 log of its probability.
    const auto loss = [&](double outcome) -> Array {
      Buffer deviances = to_buffer(eta);
      simd::unit_deviances(rows.family, Buffer(padded(n), outcome).data(), deviances.data(), n);
      return Array::Map(deviances.data(), n) / 2;
    };
    scores.insert(scores.end(),
                  {{"log_loss", (events * loss(1) + others * loss(0)).sum()},
                   {"brier", (events * (1 - means).square() + others * means.square()).sum()},
                   {"auc", area_under_curve(eta, events, others)},
                   {"calibration_slope", exists ? calibration_slope(rows, method) : kNaN}});
  }
  for (Field& score : scores) score = {prefix + score.name, exists ? score.number : kNaN};
  return scores;
}

}  // namespace ridgelab
