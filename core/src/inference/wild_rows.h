#pragma once

#include "spectrum/spectrum.h"

namespace ridgelab {

/// Rows whose numeric predictors lie far from those of the rest. They may mask one another, so that
/// no one of them has a large leverage.
struct WildRows {
  std::vector<Index> positions;
  /// The largest VIF among those predictors, with the rows and without them.
  double vif_with = kNaN;
  double vif_without = kNaN;
  /// In a linear model: Cook's distance of the whole fit from that of the other rows, in their
  /// terms.
  double distance = kNaN;
};

/// Whether a leverage is beyond what normal predictors would give.
bool is_wild_leverage(double leverage, const Decomposer& decomposer);

/// None, if they are over a quarter of the rows.
WildRows find_wild_rows(const Decomposer& decomposer);

}  // namespace ridgelab
