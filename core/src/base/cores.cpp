#include "base/cores.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <thread>

#include "ridgelab/cgroup.h"
#include "ridgelab/text.h"

#ifdef __linux__
#include <sched.h>
#endif

namespace ridgelab {
namespace {

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : folded(value);
}

int cores_by_affinity() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

}  // namespace

int thread_limit(double quota) {
  double limit = std::min<double>(std::ceil(quota), std::numeric_limits<int>::max());
  for (const char* name : {"OMP_NUM_THREADS", "OMP_THREAD_LIMIT"}) {
    // A list such as "4,2" gives a count for each level of nesting, the outermost first.
    const std::string counts = environment_variable(name);
    const double count = number_in(counts.substr(0, counts.find(',')));
    if (count >= 1) limit = std::min(limit, count);
  }
  // CRAN allows two cores. R's own package `parallel` reads the variable in this way.
  const std::string checking = environment_variable("_R_CHECK_LIMIT_CORES_");
  if (!checking.empty() && checking != "false") limit = std::min(limit, 2.0);
  return static_cast<int>(limit);
}

int usable_cores() {
  // Reading the control groups takes longer than a small fit.
  static const int limit = thread_limit(cgroup_limits().cores);
  return std::min(cores_by_affinity(), limit);
}

}  // namespace ridgelab
