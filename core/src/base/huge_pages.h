#pragma once

#include <sys/mman.h>

#include <cstdint>

#include "base/numbers.h"

namespace ridgelab {

/// Asks for huge pages under a large array that is yet to be touched. They save most of the faults
/// of filling it, and scattered writes then stay within the processor's table of pages.
inline void prefer_huge_pages([[maybe_unused]] double* cells, [[maybe_unused]] Index count) {
#ifdef MADV_HUGEPAGE
  constexpr Index page = (1 << 21) / sizeof(double);
  if (count < 4 * page) return;
  const auto past =
      static_cast<Index>(reinterpret_cast<std::uintptr_t>(cells) / sizeof(double) % page);
  const Index skipped = (page - past) % page;
  madvise(cells + skipped, (count - skipped) / page * page * sizeof(double), MADV_HUGEPAGE);
#endif
}

}  // namespace ridgelab
