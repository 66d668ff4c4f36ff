#pragma once

#include <map>

#include "solver/lane_newton.h"
#include "study/batch.h"

namespace ridgelab {

/// The fits of a GLM to a batch of replications.
class GlmBatch {
 public:
  explicit GlmBatch(Batch& batch);

  /// Fits by maximum likelihood, and gives the batch its dispersions. A lane that has no such fit
  /// is marked absent, and gets the spectrum of a mild ridge fit, from which the methods that need
  /// no ML fit can start.
  void decompose(simd::LaneSpectra& spectra);

  /// Fits each penalised method, and gives `measures` its parameter, slopes and variances.
  void fit_penalized(const simd::LaneSpectra& spectra, formula::Evaluator& measures);

  formula::Evaluator& rules() { return rules_; }

 private:
  void start_from_null();
  void estimate_dispersions();
  /// Moves `point` to the solution, in the lanes that have one, and examines it.
  void settle(simd::LanePoint& point);
  void spectra_at(const simd::LanePoint& point, simd::LaneSpectra& spectra);
  /// Sets each lane's penalty from k on the method's scale.
  void find_penalties(const Program::Part& part, const double* k, double* penalties);
  /// Fits at `penalty_`, starting from `point_`, or from the pilot in a lane where that fails.
  void fit();
  /// The k that minimises the part's criterion.
  void search(const Program::Part& part, const simd::LaneSpectra& spectra, double* k);
  /// Each lane takes its penalties from the least up, so that every fit starts near its answer.
  void fit_in_order();
  const double* on_spectrum(formula::Value value, const double* k,
                            const simd::LaneSpectra& spectra);
  /// The same on the spectrum of the latest fit.
  const double* on_own_spectrum(formula::Value value, const double* k);

  Batch& batch_;
  Index p_;
  std::vector<const Program::Part*> parts_;
  Buffer scratch_;
  simd::LaneModel model_;
  simd::LanePoint pilot_, point_;
  Lanes solution_, statistics_, cross_, slopes_, ones_, penalty_;
  /// A row for each of `parts_`.
  Lanes k_, penalties_, solutions_;
  /// A penalty, and its row.
  using Turn = std::pair<double, Index>;
  std::vector<Turn> turns_;
  formula::Evaluator rules_;
  std::map<formula::Id, formula::Evaluator> own_evaluators_;
  simd::LaneSpectra own_spectra_;
  double normal_multiplier_, t_multiplier_;
};

}  // namespace ridgelab
