#pragma once

#include "linalg/matrix.h"
#include "ridgelab/frame.h"
#include "ridgelab/options.h"

// A replication as the data set that a single fit is given.
namespace ridgelab {

inline constexpr const char* kGroupColumn = "group";
inline constexpr const char* kTimeColumn = "time";
inline constexpr const char* kTrialsColumn = "trials";

/// The columns of [X y], named `x1`, ..., `y`.
Frame frame_of(const Matrix& data);

/// The roles of those columns, with no time and no group.
Roles roles_of(Index p, bool intercept);

}  // namespace ridgelab
