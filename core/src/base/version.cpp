#include "ridgelab/run.h"

namespace ridgelab {

std::string version() { return RIDGELAB_VERSION; }

}  // namespace ridgelab
