#include "simd/kernel.h"

#include <algorithm>
#include <cstdlib>

#include "ridgelab/names.h"
#include "ridgelab/run.h"

namespace ridgelab {

template <>
struct Spelling<simd::Target> {
  static constexpr auto what = "value of RIDGELAB_SIMD";
  static constexpr std::array names{"portable", "avx2", "avx512"};
};

namespace simd {
namespace {

// Highway's own dispatch lives in its shared library, which spends 3 ms calibrating a timer as it
// loads: a tenth of a whole study. Its headers alone need only this.
Target best_target() {
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return Target::portable;
  }
  const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  return avx512 ? Target::avx512 : Target::avx2;
#else
  return Target::portable;
#endif
}

}  // namespace

Target target() {
  static const Target chosen = [] {
    const char* limit = std::getenv("RIDGELAB_SIMD");
    return limit == nullptr ? best_target() : std::min(best_target(), from_name<Target>(limit));
  }();
  return chosen;
}

}  // namespace simd

std::string simd_target() { return name_of(simd::target()); }

}  // namespace ridgelab
