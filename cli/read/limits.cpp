#include "cli/read/limits.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "ridgelab/cgroup.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

double memory_at_hand() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  return std::min(bytes, cgroup_limits().memory_bytes);
}

}  // namespace

void require_columns(std::size_t count) {
  if (count > most_columns) refuse("the table has more than {} columns, the limit", most_columns);
}

void require_expansion(std::size_t packed, std::size_t unpacked) {
  constexpr std::size_t always_allowed = 128 * megabyte;
  constexpr std::size_t greatest_ratio = 200;
  if (unpacked > always_allowed && unpacked / greatest_ratio > packed) {
    refuse("the file unpacks to more than {} times its size, the limit", greatest_ratio);
  }
}

void require_memory(double bytes) {
  // No process runs in less, and asking the system would slow the reading of a small file.
  constexpr double surely_at_hand = 8 * megabyte;
  if (bytes < surely_at_hand) return;
  static const double at_hand = memory_at_hand();
  if (bytes > at_hand) {
    refuse("reading the table needs about {:.0f} MB of memory, and {:.0f} MB is at hand",
           bytes / megabyte, at_hand / megabyte);
  }
}

}  // namespace ridgelab::cli
