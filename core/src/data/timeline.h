#pragma once

#include <optional>
#include <vector>

#include "data/periods.h"
#include "ridgelab/options.h"

// Finding what orders the rows, and the units of a panel. docs/time-and-panels.md has the rules.
namespace ridgelab {

/// What is known of a frame's time. Its pointers are to the frame's columns.
struct Timeline {
  const Column* time = nullptr;
  std::optional<Periods> periods;
  /// False for a column of times that orders nothing, such as the year in which each house was
  /// built.
  bool orders_rows = false;
  /// The columns that were found to name a panel's units. They all cut the rows alike.
  std::vector<const Column*> units;
};

/// `group` is the one that the user gave, if any. The `outcomes` are neither time nor unit.
/// Unless it is `for_lags`, this may pass over a column of times that orders nothing.
Timeline find_timeline(const Frame& frame, const Roles& roles, const std::optional<Column>& group,
                       const std::vector<const Column*>& outcomes, bool for_lags = false);

/// The periods of a column that is known to be the time.
Periods periods_of(const Column& time, Index rows);

/// Whether the column holds labels or whole numbers, none of them twice in a period. If a whole
/// table passes this test, so does any part of it.
bool may_name_units(const Column& column, const Periods& periods);

}  // namespace ridgelab
