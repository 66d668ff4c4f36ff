#pragma once

#include "spectrum/spectrum.h"

namespace ridgelab {

/// Each column of coefficients, with what the training rows cannot determine fitted to the held-out
/// rows. So a held-out unit gets its own fixed effect, and is judged on how it varies about that.
/// `open` is the training set's `Decomposer::undetermined`.
Matrix with_own_effects(Matrix coefficients, const Matrix& open, const Design& held_out,
                        const Run& run);

/// The same once and for all in a linear model: rows with the cross-products of the held-out ones,
/// less what those effects would fit. `root` has those cross-products, or is empty, and is returned
/// as it is if there is nothing to take out.
Matrix without_own_effects(Matrix root, const Matrix& open, const Design& held_out);

}  // namespace ridgelab
