#pragma once

namespace ridgelab {

/// The most threads that a CPU quota of this many cores and the environment's variables allow.
int thread_limit(double quota);

/// The cores that the calling thread may run on, within the process's `thread_limit`.
int usable_cores();

}  // namespace ridgelab
