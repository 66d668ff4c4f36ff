#pragma once

#include <vector>

#include "study/batch.h"

namespace ridgelab {

/// Chooses a parameter of a linear model by its held-out error, in every lane at once.
class Tuner {
 public:
  /// For the program's methods that are tuned by leave-one-out or by folds.
  explicit Tuner(const Batch& batch);

  [[nodiscard]] bool empty() const { return searches_.empty(); }
  /// Gives `measures` each method's parameter. The batch's rows have been decomposed.
  void choose(std::int64_t first, const simd::LaneSpectra& spectra, formula::Evaluator& measures);

 private:
  struct Search {
    const Program::Part& part;
    formula::Evaluator range;
    /// Functions of the candidate: on all the rows, or on each fold's training rows.
    std::vector<formula::Evaluator> fits;
  };
  struct Fold {
    /// The held-out rows of [X e 1], and their cross-products.
    Lanes rows, cross;
    /// Their cross-products of [X e] about the training means.
    Lanes held_out;
    simd::LaneSpectra training;
  };

  void deal_rows(std::int64_t first);
  void decompose_folds();
  void add_loss(Search& search, const double* candidates, double* losses);

  const Batch& batch_;
  std::vector<Search> searches_;
  Lanes scores_;
  std::vector<Fold> folds_;
};

}  // namespace ridgelab
