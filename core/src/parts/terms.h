#pragma once

#include <optional>
#include <vector>

#include "parts/messages.h"

namespace ridgelab {

/// The terms that all parts of the data share, as the profile of the whole decides them.
struct SharedTerms {
  /// For a summary. It fixes the predictors, their levels and the shift.
  PartRequest request;
  /// On the columns that were left out.
  std::vector<Note> notes;
  /// The answer to the request, if the pass that gathered the profile gave that too.
  std::optional<PartAnswer> summary;
};

/// Throws `NeedsAllRows` if the fit cannot be made from summaries.
SharedTerms agree_on_terms(const Frame& first_part, const Analysis& analysis,
                           const FitOptions& options, const Ask& ask);

}  // namespace ridgelab
