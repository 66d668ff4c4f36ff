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

  struct Parsed {
    formula::Expr signature, body;
  };
  /// Those of the catalogue are parsed once, when first needed.
  [[nodiscard]] std::shared_ptr<const Parsed> parsed() const;
};

/// Every named formula of the catalogue.
const std::vector<Found>& formulas();

/// Within the user's formulas, the user's own rules hide the catalogue's. Pass no options for the
/// catalogue's formulas, whose meaning must not change.
std::optional<Found> find_formula(std::string_view name, const MethodOptions* users);

}  // namespace ridgelab::catalogue
