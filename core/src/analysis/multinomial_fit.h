#pragma once

#include "catalogue/method.h"
#include "ridgelab/fit.h"

namespace ridgelab {

/// `fit` for the multinomial family. The table `coefficients` has a run of rows for each class, and
/// `contrasts` one for each class but the first, less the first's.
Fit fit_multinomial(const Frame& data, const Analysis& analysis, const FitOptions& options,
                    const catalogue::Method& method);

}  // namespace ridgelab
