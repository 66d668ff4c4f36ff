#include "ridgelab/cgroup.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>

namespace ridgelab {
namespace {

/// The limits on a machine that has just these files.
CgroupLimits limits_with(const std::map<std::string, std::string>& files) {
  const std::string root = testing::TempDir() + "ridgelab-cgroup-" + std::to_string(getpid());
  for (const auto& [name, text] : files) {
    const std::filesystem::path path = root + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }
  const CgroupLimits limits = cgroup_limits(root);
  std::filesystem::remove_all(root);
  return limits;
}

constexpr auto unified_mount =
    "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
    "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate";

TEST(Cgroup, ASystemWithoutGroupsHasNoLimits) {
  const CgroupLimits limits = limits_with({});
  EXPECT_TRUE(std::isinf(limits.cores));
  EXPECT_TRUE(std::isinf(limits.memory_bytes));
}

TEST(Cgroup, AContainerSeesItsGroupAsTheRoot) {
  const CgroupLimits limits = limits_with({{"/proc/self/mountinfo", unified_mount},
                                           {"/proc/self/cgroup", "0::/"},
                                           {"/sys/fs/cgroup/cpu.max", "150000 100000"},
                                           {"/sys/fs/cgroup/memory.max", "536870912"}});
  EXPECT_EQ(limits.cores, 1.5);
  EXPECT_EQ(limits.memory_bytes, 536870912);
}

TEST(Cgroup, TheTightestAncestorBindsAndSiblingsDoNot) {
  const CgroupLimits limits =
      limits_with({{"/proc/self/mountinfo", unified_mount},
                   {"/proc/self/cgroup", "0::/slurm/job_7/step:0"},
                   {"/sys/fs/cgroup/slurm/cpu.max", "400000 100000"},
                   {"/sys/fs/cgroup/slurm/memory.max", "64000000000"},
                   {"/sys/fs/cgroup/slurm/job_7/cpu.max", "400000 50000"},
                   {"/sys/fs/cgroup/slurm/job_7/memory.max", "8000000000"},
                   {"/sys/fs/cgroup/slurm/job_7/step:0/cpu.max", "max 100000"},
                   {"/sys/fs/cgroup/slurm/job_7/step:0/memory.max", "max"},
                   {"/sys/fs/cgroup/slurm/job_8/cpu.max", "100000 100000"},
                   {"/sys/fs/cgroup/slurm/job_8/memory.max", "1000"}});
  EXPECT_EQ(limits.cores, 4);
  EXPECT_EQ(limits.memory_bytes, 8e9);
}

TEST(Cgroup, VersionOneHasAHierarchyForEachController) {
  const CgroupLimits limits = limits_with(
      {{"/proc/self/mountinfo",
        "31 30 0:27 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
        "32 30 0:28 / /cg/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
        "33 30 0:29 / /cg/memory rw - cgroup cgroup rw,memory\n"
        "34 30 0:30 / /cg/unified rw - cgroup2 cgroup2 rw"},
       {"/proc/self/cgroup", "4:memory:/job/step\n3:cpuset:/other\n2:cpu,cpuacct:/batch\n0::/"},
       {"/cg/cpu,cpuacct/cpu.cfs_quota_us", "-1"},
       {"/cg/cpu,cpuacct/cpu.cfs_period_us", "100000"},
       {"/cg/cpu,cpuacct/batch/cpu.cfs_quota_us", "300000"},
       {"/cg/cpu,cpuacct/batch/cpu.cfs_period_us", "100000"},
       {"/cg/memory/batch/memory.limit_in_bytes", "4096"},
       {"/cg/memory/job/memory.limit_in_bytes", "2147483648"},
       {"/cg/memory/job/step/memory.limit_in_bytes", "9223372036854771712"}});
  EXPECT_EQ(limits.cores, 3);
  EXPECT_EQ(limits.memory_bytes, 2147483648);
}

TEST(Cgroup, AMountMayStartPartWayDownTheHierarchy) {
  const CgroupLimits limits =
      limits_with({{"/proc/self/mountinfo",
                    "32 30 0:29 /pod\\134x2d1 /other rw - cgroup cgroup rw,memory\n"
                    "33 30 0:29 /pod\\134x2d12 /my\\040groups ro - cgroup cgroup rw,memory"},
                   {"/proc/self/cgroup", "4:memory:/pod\\x2d12/task"},
                   {"/other/memory.limit_in_bytes", "4096"},
                   {"/my groups/memory.limit_in_bytes", "9223372036854771712"},
                   {"/my groups/task/memory.limit_in_bytes", "1048576"}});
  EXPECT_TRUE(std::isinf(limits.cores));
  EXPECT_EQ(limits.memory_bytes, 1048576);
}

}  // namespace
}  // namespace ridgelab
