#pragma once

#include "data/design.h"

// The `mixed` scale. An indicator that is 1 in a share q of the rows has a standard deviation of
// sqrt(q (1 - q)), so dividing by that inflates a rare one, and its noise drags a tuned k upward.
// Such a column is divided by its step instead: how far it moves when it does move.
namespace ridgelab {

/// What decides the steps. Those of different rows merge.
struct ValueSurvey {
  /// A column for each of [1 X], and the rows of `simd::ValueRow`. Empty if there are no rows.
  Matrix values;
  double n = 0;

  void add(const ValueSurvey& other);
};

/// Surveys every penalised column that holds numbers.
ValueSurvey survey_values(const Design& design, const Run& run);

/// For each column of [1 X]: the gap between its values if it has two, the root mean square of its
/// nonzero values if most are zero, 1 for the levels of a factor, and otherwise 0. Empty if all
/// are 0.
Vector steps_of(const Layout& layout, const ValueSurvey& survey);

/// The same, reading in full only the columns that a few rows do not rule out.
Vector steps_of(const Design& design, const Run& run);

}  // namespace ridgelab
