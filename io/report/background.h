#pragma once

#include <optional>
#include <string>

#include "io/tables/wording.h"
#include "ridgelab/frame.h"
#include "ridgelab/options.h"
#include "ridgelab/result.h"

namespace ridgelab::report {

using io::fact_text;

/// What a report draws on besides the result. None of it changes what the command prints.
struct Background {
  /// For the user's own rules and estimators.
  MethodOptions definitions;
  std::optional<Table> residuals;
  /// Around a fit, and the column of its criteria to draw.
  std::optional<Result> path;
  std::string criterion;
  /// Why a fit with a parameter has no path.
  std::optional<Note> no_path;
};

/// Varies the first parameter of the fit's method, and holds the others where the fit has them.
void add_path(Background& background, const Result& fit, const Frame& data, Analysis analysis);

}  // namespace ridgelab::report
