#include "base/cores.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <thread>
#include <utility>

#include "ridgelab/cgroup.h"
#include "ridgelab/parallel.h"

#ifdef __linux__
#include <sched.h>
#endif

namespace ridgelab {
namespace {

/// The limit with only these of the variables set.
int limit_under(double quota, std::map<std::string, std::string> variables) {
  const auto exchange = [&] {
    for (const char* name : {"OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "_R_CHECK_LIMIT_CORES_"}) {
      const char* found = std::getenv(name);
      const std::string value = std::exchange(variables[name], found == nullptr ? "" : found);
      value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
    }
  };
  exchange();
  const int limit = thread_limit(quota);
  exchange();
  return limit;
}

TEST(Threads, FillAQuota) {
  EXPECT_EQ(limit_under(0.1, {}), 1);
  EXPECT_EQ(limit_under(2.5, {}), 3);
  EXPECT_EQ(limit_under(4, {}), 4);
  EXPECT_GT(limit_under(CgroupLimits().cores, {}), 1024);
}

TEST(Threads, KeepWithinOpenMpsVariables) {
  EXPECT_EQ(limit_under(8, {{"OMP_NUM_THREADS", "3"}}), 3);
  EXPECT_EQ(limit_under(8, {{"OMP_NUM_THREADS", " 4, 2"}}), 4);
  EXPECT_EQ(limit_under(8, {{"OMP_NUM_THREADS", "6"}, {"OMP_THREAD_LIMIT", "5"}}), 5);
  for (const char* idle : {"64", "99999999999999", "0", "-2", "many"})
    EXPECT_EQ(limit_under(8, {{"OMP_NUM_THREADS", idle}}), 8) << idle;
}

TEST(Threads, KeepToCransTwoCores) {
  EXPECT_EQ(limit_under(8, {{"_R_CHECK_LIMIT_CORES_", "TRUE"}}), 2);
  EXPECT_EQ(limit_under(8, {{"_R_CHECK_LIMIT_CORES_", "warn"}, {"OMP_NUM_THREADS", "4"}}), 2);
  EXPECT_EQ(limit_under(1, {{"_R_CHECK_LIMIT_CORES_", "TRUE"}}), 1);
  EXPECT_EQ(limit_under(8, {{"_R_CHECK_LIMIT_CORES_", "FALSE"}}), 8);
}

// CTest runs this a second time, with OMP_NUM_THREADS=1.
TEST(Threads, AreLimitedOnlyByDefault) {
  EXPECT_LE(worker_count({}, 1000), thread_limit(cgroup_limits().cores));
  EXPECT_EQ(worker_count({.threads = 7}, 1000), 7);
}

#ifdef __linux__
TEST(Threads, FollowTheAffinityAsItChanges) {
  ASSERT_GE(worker_count({}, 1000), 1);
  std::jthread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(worker_count({}, 1000), 1);
  }).join();
}
#endif

}  // namespace
}  // namespace ridgelab
