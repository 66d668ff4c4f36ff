#pragma once

#include "ridgelab/fit.h"

namespace ridgelab {

/// The fit of each of `analysis.roles.responses`, as one model with several outputs.
///
/// Table `responses` has a row for each: its parameters and scores. With `Detail::full`, the tables
/// of each response's own fit stand one below another, and have `response` as their first column.
Fit fit_responses(const Frame& data, const Analysis& analysis, const FitOptions& options);

}  // namespace ridgelab
