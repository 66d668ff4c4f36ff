#include "study/tuner.h"

#include "tuning/folds.h"

namespace ridgelab {

Tuner::Tuner(const Batch& batch) : batch_(batch) {
  const Index n = batch.cell.n();
  const Index p = batch.cell.p();
  const Index lanes = batch.lanes;
  const Index count = std::min<Index>(batch.study.folds, n);
  for (const Program::Part& part : batch.program.parts) {
    if (part.strategy != Program::Strategy::leave_one_out &&
        part.strategy != Program::Strategy::folds)
      continue;
    searches_.push_back({part, batch.evaluator({part.range.low, part.range.high})});
    std::vector<formula::Evaluator>& fits = searches_.back().fits;
    if (part.strategy == Program::Strategy::leave_one_out) {
      fits.push_back(batch.evaluator({part.shrinkage, part.complement}));
      scores_ = Lanes(lanes, n, p + 2);
      continue;
    }
    for (Index fold = 0; fold < count; ++fold) {
      const Index size = ceil_div(n - fold, count);
      fits.push_back(batch.evaluator({part.slopes}, size));
      if (fold < std::ssize(folds_)) continue;
      folds_.push_back({Lanes(lanes, size, p + 2), Lanes(lanes, p + 2, p + 2),
                        Lanes(lanes, p + 1, p + 1), simd::LaneSpectra(lanes, p, true)});
      array(folds_.back().rows) = 1;
    }
  }
}

/// Each replication has the folds that `fit` would give it.
void Tuner::deal_rows(std::int64_t first) {
  const Lanes& rows = batch_.draws.rows;
  const Index lanes = batch_.lanes;
  std::vector<double*> ends(folds_.size());
  for (Index lane = 0; lane < lanes; ++lane) {
    const Split split = random_split(0, rows.rows(), rows.rows(), batch_.study.folds,
                                     batch_.cell.seed_of(first + lane), 1);
    for (std::size_t fold = 0; fold < ends.size(); ++fold) ends[fold] = folds_[fold].rows();
    for (Index i = 0; i < rows.rows(); ++i) {
      double*& end = ends[split.labels[i]];
      for (Index at = lane; at < rows.cols() * lanes; at += lanes) end[at] = rows(i)[at];
      end += (rows.cols() + 1) * lanes;
    }
  }
}

void Tuner::decompose_folds() {
  const Index size = batch_.cell.p() + 1;
  Lanes total(batch_.lanes, size + 1, size + 1);
  for (Fold& fold : folds_) {
    simd::lane_gram(fold.rows, false, fold.cross);
    array(total) += array(fold.cross);
  }
  Lanes training(batch_.lanes, size, size);
  for (Fold& fold : folds_) {
    simd::split_cross_products(total, fold.cross, batch_.cell.intercept.has_value(), training,
                               fold.held_out);
    simd::lane_decompose(training, batch_.draws.beta, batch_.draws.noise, batch_.unit(),
                         fold.training);
  }
}

void Tuner::add_loss(Search& search, const double* candidates, double* losses) {
  for (std::size_t i = 0; i < search.fits.size(); ++i) {
    formula::Evaluator& fit = search.fits[i];
    fit.assign(Program::kCandidate, std::span(candidates, batch_.lanes));
    fit.run();
    if (search.part.strategy == Program::Strategy::leave_one_out) {
      simd::lane_press(scores_, fit[search.part.shrinkage], fit[search.part.complement], losses);
    } else {
      simd::add_squared_errors(folds_[i].held_out, batch_.draws.beta, batch_.draws.noise,
                               fit[search.part.slopes], losses);
    }
  }
}

void Tuner::choose(std::int64_t first, const simd::LaneSpectra& spectra,
                   formula::Evaluator& measures) {
  const Index lanes = batch_.lanes;
  if (scores_.rows() > 0) {
    simd::lane_scores(batch_.draws.rows, batch_.draws.noise, spectra,
                      batch_.cell.intercept.has_value(), scores_);
  }
  if (!folds_.empty()) {
    deal_rows(first);
    decompose_folds();
  }
  Buffer best(lanes);
  for (Search& search : searches_) {
    const catalogue::Range& range = search.part.range;
    batch_.feed(search.range, spectra);
    search.range.run();
    for (std::size_t i = 0; i < search.fits.size(); ++i) {
      if (search.part.strategy == Program::Strategy::leave_one_out) {
        batch_.feed(search.fits[i], spectra);
      } else {
        batch_.feed(search.fits[i], folds_[i].training, folds_[i].rows.rows());
      }
    }
    const auto losses = [&](const double* candidates, Index count, double* values) {
      std::fill_n(values, count * lanes, 0.0);
      for (Index at = 0; at < count * lanes; at += lanes)
        add_loss(search, candidates + at, values + at);
    };
    simd::minimize(simd::Search{range.domain, lanes, search.range[range.low],
                                search.range[range.high], nullptr, simd::kBrisk},
                   losses, best.data());
    measures.assign(search.part.parameter_key, best);
  }
}

}  // namespace ridgelab
