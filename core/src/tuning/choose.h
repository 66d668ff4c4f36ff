#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "filter/filters.h"
#include "tuning/cross_validation.h"

namespace ridgelab {

/// A value for each candidate, a column of parameters.
using Objective = std::function<Vector(const Matrix& candidates)>;

/// The parameters, one for each range, with the least objective.
Vector minimize(const Objective& objective, const std::vector<Filters::Range>& ranges);

/// The k at the minimum nearest to `start`, for an objective that is costly to evaluate. The
/// `guide` approximates it cheaply, and if that finds a lower minimum at a smaller k, that one
/// wins. The guide may be empty.
double minimize_near(const Objective& objective, const Objective& guide,
                     const Filters::Range& range, double start);

/// The most shrinkage whose objective is at most `ceiling`, going on from the `best` value.
double most_shrinkage_within(const Objective& objective, const Filters::Range& range, double best,
                             double ceiling);

}  // namespace ridgelab
