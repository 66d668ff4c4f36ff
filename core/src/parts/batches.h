#pragma once

#include "base/numbers.h"
#include "ridgelab/partitions.h"

namespace ridgelab {

/// The same rows in fewer parts, each joining `size` of these. It refers to `parts`.
Parts in_batches(const Parts& parts, Index size);

}  // namespace ridgelab
