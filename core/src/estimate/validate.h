#pragma once

#include "catalogue/method.h"
#include "ridgelab/fit.h"

// The checks that need no data. Fits, streams and studies make them first, so that a mistake is
// an `InputError` and is never counted as a sample that has no estimate. A method's formulas are
// checked when they are compiled.
namespace ridgelab {

/// Only a study knows the true coefficients, which the tuning `best` needs.
enum class Truth { unknown, known };

void validate(const catalogue::Method& method, Truth truth = Truth::unknown);
/// The same for a method that is fitted to data, and whether its base suits the family.
void validate(const catalogue::Method& method, Family family);
void validate(const Folds& folds);
void validate(const Analysis& analysis);
/// For what only `fit` does with a multinomial model.
void refuse_multinomial(Family family, std::string_view command);
/// Returns the method, parsed.
catalogue::Method validate(const Analysis& analysis, const FitOptions& options);

}  // namespace ridgelab
