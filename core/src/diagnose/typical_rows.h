#pragma once

#include "data/dataset.h"

namespace ridgelab {

/// The positions of the rows whose measured predictors are not outliers. Factors, indicators and
/// columns that are mostly one value are no measurements: a rare level is no outlier. They divide
/// the rows into groups, and each row is judged from the medians of its own.
std::vector<Index> typical_rows(const Dataset& dataset, const Run& run);

}  // namespace ridgelab
