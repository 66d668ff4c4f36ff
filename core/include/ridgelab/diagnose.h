#pragma once

#include "ridgelab/frame.h"
#include "ridgelab/options.h"
#include "ridgelab/result.h"

namespace ridgelab {

struct DiagnoseOptions {
  enum class Depth {
    vif,       ///< The verdict, `terms` and the condition indices: one pass over the data.
    standard,  ///< Also `descriptives` and `correlations`.
    all,       ///< Also `measures` and `term_measures`, the rest of the literature's.
  };
  Depth depth = Depth::standard;
  /// Leave out the rows whose numeric predictors are outliers by the minimum covariance
  /// determinant, so that the correlations have a high breakdown point.
  bool robust = false;
  /// By a predictor's name, the larger term that it is a column of, such as a polynomial or an
  /// interaction. Neighbours with the same one share a row of `terms`, and a generalised VIF.
  std::map<std::string, std::string> term_of;
};

/// What is collinear, and how badly. The response may be left out. Tables: `terms` (`term`, `df`,
/// `vif`, `tolerance`, ...), `centered` and `uncentered` (`eigenvalue`, `condition_index` and
/// `proportion:NAME` for each column), `correlations`, `descriptives`. Facts: `n`, `p`,
/// `condition_number`.
Result diagnose(const Frame& data, const Analysis& analysis, const DiagnoseOptions& options = {});

}  // namespace ridgelab
