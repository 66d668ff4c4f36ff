#pragma once

#include <limits>
#include <string>

namespace ridgelab {

/// What Linux's control groups allow this process, as containers and Slurm set them.
struct CgroupLimits {
  /// The quota of CPU time in cores, which need not be whole.
  double cores = std::numeric_limits<double>::infinity();
  double memory_bytes = std::numeric_limits<double>::infinity();
};

/// The tightest limits on the process's groups and their ancestors, in version 1 or 2.
/// It reads /proc and /sys, under `root` if that is given, so callers keep the answer.
CgroupLimits cgroup_limits(const std::string& root = {});

}  // namespace ridgelab
