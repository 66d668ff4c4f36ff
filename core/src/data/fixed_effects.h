#pragma once

#include <vector>

#include "data/roles.h"

namespace ridgelab {

/// Takes the penalty off the group's factor and a panel's factor of periods, where they are
/// predictors, since shrinking them would undo the comparison within units that they are there for.
/// A factor keeps its penalty, with a note, if these rows could not estimate it without one.
/// Returns whether the group's factor ends as an unpenalised predictor.
bool free_fixed_effects(Variables& variables, const std::vector<Index>& rows, const Frame& frame,
                        Family family, std::vector<Note>& notes);

}  // namespace ridgelab
