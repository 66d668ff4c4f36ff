#pragma once

#include <optional>

#include "data/design.h"
#include "ridgelab/result.h"

namespace ridgelab {

/// Each method's loss on some held-out units, rows or folds, with a column for each method. Gaps
/// between methods are paired, which makes them far more precise than the losses.
struct HeldOut {
  Matrix losses;  ///< Per unit of weight.
  Vector weights;
  /// How many of the units are independent of one another.
  double independent = 0;

  [[nodiscard]] double mean(Index method) const {
    return weights.dot(losses.col(method)) / weights.sum();
  }
  /// The method with the least mean; none if no method has one.
  [[nodiscard]] std::optional<Index> best() const;
  /// Of the difference between two methods' means.
  [[nodiscard]] double gap_error(Index method, Index other) const;
};

/// Some rows, with each method's linear predictors for them, offset included.
struct Predicted {
  Predicted() = default;
  Predicted(const Design& rows, const Matrix& coefficients, const Run& run);
  /// Appends more rows.
  void add(const Predicted& other);

  Family family;
  /// A column for each method, which is NaN if the method has no fit.
  Matrix eta;
  Vector y, weights;
};

/// Every row's deviance. `independent` is the number of observations.
HeldOut losses_by_row(const Predicted& rows, double independent);

/// The same for each group, given each row's code.
HeldOut losses_by_group(const HeldOut& rows, const std::vector<double>& codes);

/// A GLM's `rmse` on the scale of the response, and for a binary one `log_loss`, `brier`, `auc`
/// and `calibration_slope`, each with the prefix.
std::vector<Field> glm_scores(const Predicted& rows, Index method, const std::string& prefix);

}  // namespace ridgelab
