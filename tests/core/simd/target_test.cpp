// Highway falls back on a lesser target without a word, which no other test would notice.

#include <gmock/gmock.h>

#define HWY_TARGET_INCLUDE "simd/target_test.cpp"
#include "simd/each_target.h"
#include "simd/vector-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

const char* instruction_set() { return hwy::TargetName(HWY_TARGET); }

RIDGELAB_END_TARGET_NAMESPACE

#if HWY_ONCE
namespace ridgelab::simd {

extern const Kernel<const char*()> instruction_set;

TEST(Kernels, AreNeverEmulated) { EXPECT_STRNE(instruction_set.on(Target::portable)(), "EMU128"); }

#if defined(__aarch64__)
TEST(Kernels, UseNeonOnArm) { EXPECT_THAT(instruction_set(), testing::StartsWith("NEON")); }
#elif defined(__x86_64__) && !defined(__SSSE3__)
TEST(Kernels, UseTheChosenTargetOnX86) {
  constexpr std::array names{"SCALAR", "AVX2", "AVX3"};
  EXPECT_STREQ(instruction_set(), names.at(static_cast<std::size_t>(target())));
}
#endif

}  // namespace ridgelab::simd
#endif

RIDGELAB_KERNEL(instruction_set);
