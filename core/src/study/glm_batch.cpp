#include "study/glm_batch.h"

#include "base/distributions.h"
#include "base_fit/sample.h"

namespace ridgelab {
namespace {

std::vector<const Program::Part*> penalized_parts(const Program& program) {
  std::vector<const Program::Part*> parts;
  for (const Program::Part& part : program.parts) {
    if (part.strategy == Program::Strategy::penalized) parts.push_back(&part);
  }
  return parts;
}

std::vector<formula::Value> penalty_nodes(const std::vector<const Program::Part*>& parts) {
  std::vector<formula::Value> nodes;
  for (const Program::Part* part : parts) {
    nodes.insert(nodes.end(), {part->k, part->k_factor});
    if (part->criterion) nodes.insert(nodes.end(), {part->range.low, part->range.high});
  }
  return nodes;
}

}  // namespace

GlmBatch::GlmBatch(Batch& batch)
    : batch_(batch),
      p_(batch.cell.p()),
      parts_(penalized_parts(batch.program)),
      scratch_((2 * batch.cell.n() + (p_ + 1) * (p_ + 3)) * kWide),
      model_{batch.study.family,
             batch.draws.rows,
             batch.draws.y,
             p_,
             p_ + (batch.cell.intercept ? 1 : 0),
             scratch_},
      pilot_(batch.lanes, batch.cell.n(), model_.size),
      point_(pilot_),
      solution_(batch.lanes, model_.size),
      statistics_(batch.lanes, simd::kStatisticRows),
      cross_(batch.lanes, p_ + 1, p_ + 1),
      slopes_(batch.lanes, p_),
      ones_(batch.lanes, 1),
      penalty_(ones_),
      k_(batch.lanes, std::ssize(parts_)),
      penalties_(k_),
      solutions_(batch.lanes, k_.rows(), model_.size),
      turns_(k_.cells().size()),
      rules_(batch.evaluator(penalty_nodes(parts_))),
      own_spectra_(batch.lanes, p_,
                   batch.study.intervals != Intervals::unbiased ||
                       batch.program.variates.contains({0, Quantity::plug_in})),
      normal_multiplier_(interval_multiplier(batch.study.level, kInfinity)),
      t_multiplier_(
          interval_multiplier(batch.study.level, static_cast<double>(batch.cell.df() - p_))) {
  array(ones_) = 1;
}

void GlmBatch::start_from_null() {
  array(pilot_.at) = 0;
  if (batch_.cell.intercept) {
    const Eigen::ArrayXd mean = array(batch_.draws.y).rowwise().mean();
    const Eigen::ArrayXd link =
        mean.unaryExpr([&](double mu) { return simd::at_mean(model_.family, mu).eta; });
    // A constant response leaves NaN here, and then no method has a fit.
    array(pilot_.at).col(p_) = link.isFinite().select(link, kNaN);
  }
  simd::lane_examine(model_, pilot_, nullptr);
}

void GlmBatch::decompose(simd::LaneSpectra& spectra) {
  const bool centered = batch_.cell.intercept.has_value();
  if (centered || batch_.unit())
    simd::standardize(batch_.draws.rows, p_, centered, batch_.unit() ? &batch_.scales : nullptr);
  start_from_null();
  point_ = pilot_;
  if (rules_.input(catalogue::input::lambda0) != nullptr) {
    spectra_at(pilot_, own_spectra_);
    batch_.lambda0 = own_spectra_.lambda;
  }
  array(penalty_) = 0;
  simd::lane_newton(model_, penalty_(), pilot_, solution_);
  array(batch_.absent) = 0 * array(solution_).col(0);
  if (array(batch_.absent).hasNaN()) {
    const Lanes maximum_likelihood = solution_;
    const auto rows = array(batch_.draws.rows);
    array(penalty_) =
        (rows.square().rowwise().sum() / static_cast<double>(batch_.cell.n()) - 1) * kPilotPenalty;
    simd::lane_newton(model_, penalty_(), point_, solution_);
    array(solution_) =
        array(maximum_likelihood).isNaN().select(array(solution_), array(maximum_likelihood));
  }
  settle(pilot_);
  spectra_at(pilot_, spectra);
  estimate_dispersions();
}

void GlmBatch::settle(simd::LanePoint& point) {
  array(point.at) = array(solution_).isNaN().select(array(point.at), array(solution_));
  simd::lane_examine(model_, point, &statistics_);
}

void GlmBatch::spectra_at(const simd::LanePoint& point, simd::LaneSpectra& spectra) {
  using AcrossLanes = Eigen::Map<const Eigen::Array<double, kWide, 1>>;
  const bool intercept = model_.size > p_;
  for (Index i = 0; i < p_; ++i) {
    for (Index j = i; j <= p_; ++j) {
      auto out = array(cross_).col(i * (p_ + 1) + j);
      out = AcrossLanes(j < p_ ? point.information(i, j) : point.score(i));
      if (intercept)
        out -= AcrossLanes(point.information(i, p_)) / AcrossLanes(point.information(p_, p_)) *
               AcrossLanes(j < p_ ? point.information(j, p_) : point.score(p_));
    }
  }
  array(cross_).rightCols(1) = array(statistics_).col(simd::kDeviance);
  array(slopes_) = array(point.at).leftCols(p_);
  if (intercept) array(batch_.log_det_free) = AcrossLanes(point.information(p_, p_)).log();
  simd::lane_decompose(cross_, slopes_, ones_, false, spectra);
}

void GlmBatch::estimate_dispersions() {
  for (Index lane = 0; lane < batch_.lanes; ++lane) {
    const simd::FitStatistics fit{.deviance = statistics_(simd::kDeviance)[lane],
                                  .pearson = statistics_(simd::kPearson)[lane],
                                  .pearson_skew = statistics_(simd::kPearsonSkew)[lane],
                                  .squares = statistics_(simd::kSquares)[lane]};
    const Dispersion found = glm_dispersion(model_.family, fit, {.rows = batch_.cell.n()},
                                            static_cast<double>(batch_.cell.df() - p_),
                                            batch_.divisor(), batch_.study.options.s2);
    batch_.quasi()[lane] = found.quasi ? 1 : 0;
    batch_.phi()[lane] = found.phi;
    batch_.s2()[lane] = found.s2;
    batch_.response_s2()[lane] = found.response_s2;
    batch_.multiplier()[lane] =
        std::isinf(found.degrees_of_freedom) ? normal_multiplier_ : t_multiplier_;
  }
}

void GlmBatch::find_penalties(const Program::Part& part, const double* k, double* penalties) {
  for (Index lane = 0; lane < batch_.lanes; ++lane) {
    const bool no_fit = k[lane] == 0 && std::isnan(batch_.absent()[lane]);
    penalties[lane] =
        no_fit ? kNaN : std::min(k[lane], catalogue::kHugeK) / rules_[part.k_factor][lane];
  }
}

void GlmBatch::fit() {
  simd::lane_newton(model_, penalty_(), point_, solution_);
  // A fit at a tiny k may have gone so far into separation that no step leads back.
  const Eigen::Array<bool, kWide, 1> stranded = array(solution_).col(0).isNaN() &&
                                                array(penalty_).col(0) > 0 &&
                                                array(pilot_.at).rightCols<1>().isFinite();
  if (!stranded.any()) return;
  const Lanes others = solution_;
  const auto again = stranded.replicate(1, model_.size);
  array(point_.at) = again.select(array(pilot_.at), array(point_.at));
  array(penalty_) = stranded.select(array(penalty_).col(0), kNaN);
  simd::lane_examine(model_, point_, nullptr);
  simd::lane_newton(model_, penalty_(), point_, solution_);
  array(solution_) = again.select(array(solution_), array(others));
}

const double* GlmBatch::on_spectrum(formula::Value value, const double* k,
                                    const simd::LaneSpectra& spectra) {
  if (!own_evaluators_.contains(value.id))
    own_evaluators_.emplace(value.id, batch_.evaluator({value}));
  formula::Evaluator& evaluator = own_evaluators_.at(value.id);
  batch_.feed(evaluator, spectra);
  evaluator.assign(Program::kCandidate, std::span(k, batch_.lanes));
  evaluator.run();
  return evaluator[value];
}

const double* GlmBatch::on_own_spectrum(formula::Value value, const double* k) {
  settle(point_);
  // Near separation the weights vanish along some directions, which the penalty makes harmless.
  // Their eigenvalues are lifted just clear of rounding, so that they do not count as lost.
  const auto diagonal = [&](Index j) { return array(point_.information).col(j * model_.size + j); };
  Eigen::Array<double, kWide, 1> trace = diagonal(0);
  for (Index j = 1; j < p_; ++j) trace += diagonal(j);
  for (Index j = 0; j < p_; ++j) diagonal(j) += 32 * kEpsilon * trace;
  spectra_at(point_, own_spectra_);
  array(own_spectra_.rss) += 0 * array(solution_).col(0);
  return on_spectrum(value, k, own_spectra_);
}

void GlmBatch::search(const Program::Part& part, const simd::LaneSpectra& spectra, double* k) {
  const Index lanes = batch_.lanes;
  const auto laplace = [&](const double* candidates, Index count, double* values) {
    for (Index at = 0; at < count * lanes; at += lanes) {
      find_penalties(part, candidates + at, penalty_());
      fit();
      std::copy_n(on_own_spectrum(part.criterion, candidates + at), lanes, values + at);
    }
  };
  const simd::Criterion guide = [&](const double* candidates, Index count, double* values) {
    for (Index at = 0; at < count * lanes; at += lanes)
      std::copy_n(on_spectrum(part.criterion, candidates + at, spectra), lanes, values + at);
  };
  point_ = pilot_;
  simd::minimize(simd::Search{simd::Domain::positive, lanes, rules_[part.range.low],
                              rules_[part.range.high], rules_[part.k], simd::kFrugal, &guide},
                 laplace, k);
  std::replace(k, k + lanes, kInfinity, catalogue::kHugeK);
}

void GlmBatch::fit_in_order() {
  const Index count = penalties_.rows();
  const auto turn = [&](Index lane, Index step) -> Turn& { return turns_[lane * count + step]; };
  for (Index lane = 0; lane < batch_.lanes; ++lane) {
    for (Index i = 0; i < count; ++i) {
      const double penalty = penalties_(i)[lane];
      turn(lane, i) = {std::isnan(penalty) ? kInfinity : penalty, i};
    }
    std::sort(turns_.begin() + lane * count, turns_.begin() + (lane + 1) * count);
  }
  point_ = pilot_;
  for (Index step = 0; step < count; ++step) {
    for (Index lane = 0; lane < batch_.lanes; ++lane)
      penalty_()[lane] = penalties_(turn(lane, step).second)[lane];
    fit();
    for (Index lane = 0; lane < batch_.lanes; ++lane) {
      for (Index j = 0; j < model_.size; ++j)
        solutions_(turn(lane, step).second, j)[lane] = solution_(j)[lane];
    }
  }
}

void GlmBatch::fit_penalized(const simd::LaneSpectra& spectra, formula::Evaluator& measures) {
  const Index lanes = batch_.lanes;
  batch_.feed(rules_, spectra);
  rules_.run();
  for (Index i = 0; const Program::Part* part : parts_) {
    std::copy_n(rules_[part->k], lanes, k_(i));
    if (part->criterion) search(*part, spectra, k_(i));
    find_penalties(*part, k_(i), penalties_(i));
    ++i;
  }
  fit_in_order();
  for (Index i = 0; const Program::Part* part : parts_) {
    std::copy_n(solutions_(i), model_.size * lanes, solution_());
    array(slopes_) = array(solution_).leftCols(p_) / array(batch_.scales);
    measures.assign(part->slopes_key, slopes_.cells());
    measures.assign(part->parameter_key, std::span<const double>(k_(i), lanes));
    if (measures.input(part->variances_key) != nullptr) {
      measures.assign(part->variances_key,
                      std::span(on_own_spectrum(part->variances, k_(i)), p_ * lanes));
    }
    ++i;
  }
}

}  // namespace ridgelab
