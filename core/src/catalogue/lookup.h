#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "catalogue/entries.h"
#include "formula/syntax.h"

namespace ridgelab::catalogue {

struct Found {
  enum class Kind { rule, criterion, term, users };
  Kind kind;
  Formula entry;
  /// The parameter that a rule of the catalogue is for.
  std::string_view parameter;
};

/// The catalogue's own texts are parsed once, when first needed. The user's are parsed each time.
std::shared_ptr<const formula::Expr> parsed(std::string_view text, bool users_own);

/// Every named formula of the catalogue.
const std::vector<Found>& formulas();

/// Within the user's formulas, the user's own rules hide the catalogue's. Pass no options for the
/// catalogue's formulas, whose meaning must not change.
std::optional<Found> find_formula(std::string_view name, const MethodOptions* users);

}  // namespace ridgelab::catalogue
