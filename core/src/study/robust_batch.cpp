#include "study/robust_batch.h"

#include "data/dataset.h"
#include "robust/m_estimate.h"

namespace ridgelab {

RobustBatch::RobustBatch(const Batch& batch)
    : batch_(batch),
      analysis_(batch.analysis()),
      fits_(batch.lanes, batch.cell.n()),
      cross_(batch.lanes, batch.cell.p() + 1, batch.cell.p() + 1) {}

void RobustBatch::decompose(catalogue::Base base, std::int64_t first, Index count,
                            simd::LaneSpectra& spectra) {
  const Draws& draws = batch_.draws;
  const bool intercept = batch_.cell.intercept.has_value();
  if (base == catalogue::Base::huber) {
    // The weights are the same for y = X beta + noise e as for e.
    simd::lane_huber(draws.rows, intercept, fits_);
    array(fits_.dispersion) *= array(draws.noise).square();
  } else {
    array(fits_.dispersion) = kNaN;
  }
  for (Index lane = 0; lane < batch_.lanes; ++lane) {
    if (!std::isnan(fits_.dispersion()[lane])) continue;
    array(fits_.weights).row(lane) = 1;
    if (lane < count) fit_alone(base, lane, batch_.cell.seed_of(first + lane));
  }
  simd::lane_weighted_gram(draws.rows, intercept, fits_.weights, cross_);
  simd::lane_decompose(cross_, draws.beta, draws.noise, batch_.unit(), spectra);
  array(spectra.alpha).colwise() += 0 * array(fits_.dispersion).col(0);
  array(spectra.rss) =
      array(fits_.dispersion) * static_cast<double>(batch_.cell.df() - batch_.cell.p());
}

void RobustBatch::fit_alone(catalogue::Base base, Index lane, std::uint64_t seed) {
  const Frame frame = batch_.draws.frame(lane);
  try {
    const Dataset dataset(frame, analysis_);
    const auto rows = ridgelab::decompose(dataset.design(), {batch_.unit()}, analysis_.run);
    const robust::MEstimate fit =
        base == catalogue::Base::huber ? robust::fit_huber(*rows) : robust::fit_mm(*rows, seed);
    array(fits_.weights).row(lane) = fit.weights.transpose();
    fits_.dispersion()[lane] = fit.dispersion;
  } catch (const NoEstimate&) {
    // This data set has no such fit, which counts as a failed replication.
  }
}

}  // namespace ridgelab
