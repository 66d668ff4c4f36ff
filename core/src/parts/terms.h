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

/// Throws `NeedsAllRows` for this reason, unless it is empty.
void require_no(const std::string& reason);

/// What the roles alone show of `needs_all_rows`.
std::string needs_all_rows(const Frame& first_part, const Analysis& analysis);

/// The request starts from `wanted`, which says whether it is with a survey or for a diagnosis.
/// Throws `NeedsAllRows` if the data turn out to need that.
SharedTerms agree_on_terms(const Frame& first_part, const Analysis& analysis,
                           const PartRequest& wanted, const Ask& ask);

}  // namespace ridgelab
