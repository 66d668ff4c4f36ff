#pragma once

#include "study/batch.h"

namespace ridgelab {

/// Fits the methods that cannot run across lanes to the first `count` replications of a batch, one
/// at a time as any data set would be, and gives `measures` their estimates and standard errors.
void refit(const Batch& batch, const std::vector<catalogue::Method>& methods, std::int64_t first,
           Index count, formula::Evaluator& measures);

}  // namespace ridgelab
