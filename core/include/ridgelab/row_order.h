#pragma once

#include <vector>

#include "ridgelab/model.h"

// What `lag` and `diff` do, for a caller that computes its own terms, as R's formulas do.
namespace ridgelab {

/// A model that has only the `time`, `time_step` and `group` that a fit with lags would find.
/// Of the roles, `time` and `group` are read.
Model find_row_order(const Frame& data, const Roles& roles, std::vector<Note>& notes);

/// For each row, the number from 1 of the row that is `steps` earlier in the model's order, or NaN.
std::vector<double> earlier_rows(const Model& order, const Frame& data, int steps);

}  // namespace ridgelab
