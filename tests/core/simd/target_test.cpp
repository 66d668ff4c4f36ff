// Highway falls back on emulated vectors without a word, which would cost only speed.

#include <gmock/gmock.h>

#define HWY_TARGET_INCLUDE "simd/target_test.cpp"
#include "simd/each_target.h"
#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ridgelab::simd::HWY_NAMESPACE {

const char* instruction_set() { return hwy::TargetName(HWY_TARGET); }

}  // namespace ridgelab::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ridgelab::simd {

extern const Kernel<const char*()> instruction_set;
RIDGELAB_KERNEL(instruction_set);

#if defined(__aarch64__)
TEST(Kernels, UseNeonOnArm) { EXPECT_THAT(instruction_set(), testing::StartsWith("NEON")); }
#elif defined(__x86_64__)
TEST(Kernels, UseTheChosenTargetOnX86) {
  if (target() == Target::portable) GTEST_SKIP() << "The baseline is whatever the compiler's is";
  EXPECT_THAT(instruction_set(), testing::StartsWith(target() == Target::avx2 ? "AVX" : "AVX3"));
}
#endif

}  // namespace ridgelab::simd
#endif
