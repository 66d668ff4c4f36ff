#pragma once

#include "spectrum/spectrum.h"

namespace ridgelab {

/// Each column of coefficients, with what the training rows cannot determine fitted to the held-out
/// rows. So a held-out unit gets its own fixed effect, and is judged on how it varies about that.
/// `root` is the triangular factor of a linear model's held-out rows, or empty.
Matrix with_own_effects(Matrix coefficients, const Decomposer& training, const Design& held_out,
                        const Matrix& root, const Run& run);

}  // namespace ridgelab
