#pragma once

#include "study/cell.h"

namespace ridgelab {

/// Refuses a cell whose link can give some row a true mean outside the family's range. Random
/// predictors are taken to stay within six standard deviations.
void check_true_means(const Cell& cell, Family family);

}  // namespace ridgelab
