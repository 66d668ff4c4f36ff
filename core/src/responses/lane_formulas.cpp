#include "responses/lane_formulas.h"

namespace ridgelab {

LaneFormulas::LaneFormulas(const Filters& filters, std::vector<formula::Value> values,
                           Sample& sample)
    : filters_(&filters),
      values_(std::move(values)),
      sample_(&sample),
      spectrum_(sample.unbiased().get()),
      inverse_roots_(spectrum_->lambda.cwiseSqrt().cwiseInverse()) {
  // This also makes all that the sample makes on demand, so that threads only read it.
  if (lanes().evaluator_.needs_vectors()) vectors_ = sample.decomposer().directions(*spectrum_);
}

LaneFormulas::Lanes::Lanes(const LaneFormulas& formulas)
    : formulas_(&formulas),
      evaluator_(formulas.filters_->evaluator(formulas.values_, *formulas.sample_,
                                              *formulas.spectrum_, kWide)) {
  evaluator_.set_vectors(formulas.vectors_.data(), true);
}

void LaneFormulas::Lanes::load(const Projections& batch, Index strip) {
  namespace input = catalogue::input;
  const Sample& sample = formulas_->sample();
  const Index rank = sample.rank();
  if (double* alpha = evaluator_.input(input::alpha)) {
    Matrix::Map(alpha, kWide, rank) =
        batch.along.block(sample.layout().free, strip * kWide, rank, kWide).transpose() *
        formulas_->inverse_roots_.asDiagonal();
  }
  const auto give_rss = [&](input::Key key, double divisor) {
    if (double* lanes = evaluator_.input(key))
      Vector::Map(lanes, kWide) = batch.rss.segment(strip * kWide, kWide) / divisor;
  };
  give_rss(input::rss, 1);
  if (sample.analysis().sigma2) return;
  const double df = sample.residual_df();
  const double divisor = sample.s2_divisor();
  give_rss(input::phi, df > 0 ? df : kNaN);
  give_rss(input::s2, df > 0 && divisor > 0 ? divisor : kNaN);
}

void LaneFormulas::Lanes::run(const Eigen::Ref<const Vector>& candidate) {
  for (Index first = 0; first < candidate.size(); first += kWide) {
    evaluator_.assign(catalogue::input::first_spare + static_cast<int>(first / kWide),
                      std::span(candidate.data() + first, kWide));
  }
  evaluator_.run();
}

}  // namespace ridgelab
