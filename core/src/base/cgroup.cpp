#include "ridgelab/cgroup.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

namespace ridgelab {
namespace {

constexpr double no_cgroup_limit = std::numeric_limits<double>::infinity();

/// A line of /proc/self/mountinfo: the group `top` and those below it are seen at `point`.
struct CgroupMount {
  std::string top, point, type, options;
};

/// The kernel writes spaces and backslashes in these paths as \040 and \134.
std::string mount_path(std::string path) {
  for (auto at = path.find('\\'); at != std::string::npos; at = path.find('\\', at + 1)) {
    path.replace(at, 4, 1, static_cast<char>(std::stoi(path.substr(at + 1, 3), nullptr, 8)));
  }
  return path == "/" ? "" : path;
}

std::vector<CgroupMount> cgroup_mounts(const std::string& root) {
  std::vector<CgroupMount> mounts;
  std::ifstream file(root + "/proc/self/mountinfo");
  for (std::string line, skipped; std::getline(file, line);) {
    const auto separator = line.find(" - cgroup");
    if (separator == std::string::npos) continue;
    CgroupMount mount;
    std::istringstream(line) >> skipped >> skipped >> skipped >> mount.top >> mount.point;
    std::istringstream(line.substr(separator + 3)) >> mount.type >> skipped >> mount.options;
    mount.top = mount_path(mount.top);
    mount.point = root + mount_path(mount.point);
    mounts.push_back(mount);
  }
  return mounts;
}

bool has_controller(const std::string& list, const std::string& controller) {
  return (',' + list + ',').find(',' + controller + ',') != std::string::npos;
}

/// The folders of `group` and of its ancestors, as far up as they are mounted. A line of
/// /proc/self/cgroup names controllers in version 1, and none in version 2.
std::vector<std::string> cgroup_folders(const std::vector<CgroupMount>& mounts,
                                        const std::string& controllers, const std::string& group) {
  std::vector<std::string> folders;
  for (const CgroupMount& mount : mounts) {
    const bool same_hierarchy =
        controllers.empty() ? mount.type == "cgroup2" : has_controller(mount.options, controllers);
    if (!same_hierarchy || !(group + '/').starts_with(mount.top + '/')) continue;
    folders.push_back(mount.point);
    std::istringstream below(group.substr(mount.top.size()));
    for (std::string name; std::getline(below, name, '/');) {
      if (!name.empty()) folders.push_back(folders.back() + '/' + name);
    }
  }
  return folders;
}

/// No limit is a missing file, "max", -1, or nearly 2^63.
double next_limit(std::istream& file) {
  double value = 0;
  return file >> value && value > 0 && value < 0x1p62 ? value : no_cgroup_limit;
}

double limit_in(const std::string& path) {
  std::ifstream file(path);
  return next_limit(file);
}

double quota_in_cores(double quota, double period) {
  return period < no_cgroup_limit ? quota / period : no_cgroup_limit;
}

}  // namespace

CgroupLimits cgroup_limits(const std::string& root) {
  CgroupLimits limits;
  const auto tighten = [](double& limit, double found) { limit = std::min(limit, found); };
  const std::vector<CgroupMount> mounts = cgroup_mounts(root);
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    for (const std::string& folder : cgroup_folders(mounts, controllers, group)) {
      if (controllers.empty()) {
        std::ifstream cpu(folder + "/cpu.max");
        const double quota = next_limit(cpu);
        tighten(limits.cores, quota_in_cores(quota, next_limit(cpu)));
        tighten(limits.memory_bytes, limit_in(folder + "/memory.max"));
      }
      if (has_controller(controllers, "cpu")) {
        tighten(limits.cores, quota_in_cores(limit_in(folder + "/cpu.cfs_quota_us"),
                                             limit_in(folder + "/cpu.cfs_period_us")));
      }
      if (has_controller(controllers, "memory")) {
        tighten(limits.memory_bytes, limit_in(folder + "/memory.limit_in_bytes"));
      }
    }
  }
  return limits;
}

}  // namespace ridgelab
