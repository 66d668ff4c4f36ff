#pragma once

#include "inference/inference.h"
#include "inference/profile.h"

namespace ridgelab {

/// A fit's coefficients in the user's terms. NaN is a value that does not exist.
struct Coefficients {
  std::vector<std::string> names;
  Vector estimates, errors, standardized;
  /// Those of least squares or ML.
  Vector unbiased, unbiased_errors;
  /// What the intervals and tests are centred on, its standard errors, and its degrees of freedom.
  Vector center, spread, df;
  /// The headings of the two estimators' columns; empty if the estimator is the unbiased one.
  std::string own_heading, unbiased_heading;
  /// The intervals are the unbiased estimator's.
  bool borrowed = true;
  /// Each coefficient has degrees of freedom of its own.
  bool own_df = false;
  /// If set, the intervals and tests are from this profile, for the combinations that are these
  /// rows.
  const ProfileLikelihood* profile = nullptr;
  Matrix combinations;
};

Table coefficient_table(const Coefficients& found, double level);

/// The exponentials of a coefficient table's estimates and intervals.
Table ratio_table(const Table& coefficients, Family family);

/// F F', with no value in the row and column of a coefficient whose `known` is NaN.
Table covariance_table(std::string name, std::string title, const std::vector<std::string>& names,
                       const Matrix& factor, const Vector& known);

/// Says which estimates lie outside the intervals beside them, if any do.
void note_outside_intervals(const Table& coefficients, const std::string& unbiased,
                            std::vector<Note>& notes);

}  // namespace ridgelab
