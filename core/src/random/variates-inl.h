// Random bits, and the variates that several samplers are built from.

#include "random/random.h"
#include "simd/vector-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

inline constexpr hn::RebindToUnsigned<Doubles> kWords;
/// Each lane holds a 32-bit word in its lower half. The upper half is left to hold anything.
using Words = hn::Vec<decltype(kWords)>;

HWY_INLINE Words words(std::uint64_t x) { return hn::Set(kWords, x); }

struct Block {
  Words a, b, c, d;
};

HWY_INLINE Block scramble(Block x, std::uint64_t key) {
  constexpr hn::ScalableTag<std::uint32_t> halves;
  const auto first = hn::Set(halves, 0xD2511F53U);
  const auto second = hn::Set(halves, 0xCD9E8D57U);
  Words low_key = words(key);
  Words high_key = words(key >> 32);
  HWY_UNROLL(10)
  for (int round = 0; round < 10; ++round) {
    const Words p = hn::MulEven(hn::BitCast(halves, x.a), first);
    const Words q = hn::MulEven(hn::BitCast(halves, x.c), second);
    x = {hn::Xor3(hn::ShiftRight<32>(q), x.b, low_key), q,
         hn::Xor3(hn::ShiftRight<32>(p), x.d, high_key), p};
    low_key += words(0x9E3779B9U);
    high_key += words(0xBB67AE85U);
  }
  return x;
}

HWY_INLINE Block block_at(const Stream& stream, Index lane, Index place,
                          std::uint32_t attempt = 0) {
  const Words replication = hn::Iota(kWords, static_cast<std::uint64_t>(stream.replication + lane));
  const std::uint32_t use = static_cast<std::uint32_t>(stream.purpose) | attempt << 8;
  return scramble({replication, hn::ShiftRight<32>(replication), words(place), words(use)},
                  stream.key);
}

/// Strictly between 0 and 1, from 52 bits.
HWY_INLINE Vec uniform(Words high, Words low) {
  const Words bits = hn::OrAnd(hn::ShiftLeft<32>(high), low, words(0xFFFFFFFFU));
  return hn::BitCast(kTag, hn::ShiftRight<12>(bits) | hn::BitCast(kWords, all(1))) -
         all(1 - kEpsilon / 2);
}

HWY_INLINE Vec angle(Vec u) {
  return hn::MulSub(u, all(2 * std::numbers::pi), all(std::numbers::pi));
}
HWY_INLINE Vec radius(Vec u) { return hn::Sqrt(all(-2) * hn::Log(kTag, u)); }

/// Gamma variates of scale 1, by Marsaglia and Tsang's (2000) method. Its test is log u < 3d (log(1
/// + t) - t + t^2/2 - t^3/3), and the next term of that series settles nearly every case without a
/// logarithm.
class GammaSampler {
 public:
  explicit GammaSampler(Vec shape)
      : shape_(shape),
        d_(shape + one_where(shape < all(1)) - all(1.0 / 3)),
        c_(all(1) / hn::Sqrt(all(9) * d_)) {}
  explicit GammaSampler(double shape) : GammaSampler(all(shape)) {}

  HWY_INLINE Vec operator()(const Stream& stream, Index lane, Index place) const {
    Vec result = zero();
    for (std::uint32_t attempt = 1; any(result == zero()); ++attempt) {
      const Block x = block_at(stream, lane, place, attempt);
      const Vec t = c_ * radius(uniform(x.a, x.b)) * hn::Cos(kTag, angle(uniform(x.c, words(0))));
      const Vec u = uniform(x.d, words(0));
      const Vec root = all(1) + t;
      const Vec square = t * t;
      Mask accepted = (all(1) - u) * hn::Min(root, all(1)) > all(0.75) * d_ * square * square;
      if (!hn::AllTrue(kTag, accepted)) {
        const Vec series = logarithm(root) - t + square * (all(0.5) - t * all(1.0 / 3));
        accepted = hn::Or(accepted, hn::Log(kTag, u) < all(3) * d_ * series);
      }
      // A lane with no valid shape must not hold up the others.
      accepted = hn::Or(accepted, hn::IsNaN(t));
      result = hn::IfThenElse(hn::And(accepted, result == zero()), d_ * root * root * root, result);
    }
    if (!any(shape_ < all(1))) return result;
    // A variate of shape s is one of shape s + 1 times u^(1 / s).
    const Block x = block_at(stream, lane, place);
    const Vec power = hn::Log(kTag, uniform(x.a, x.b)) * (all(1) / shape_);
    return hn::IfThenElse(shape_ < all(1), result * hn::Exp(kTag, power), result);
  }

 private:
  Vec shape_, d_, c_;
};

/// A value for each of the two rows that one block of random bits serves.
using Pair = std::array<Vec, 2>;

/// Where in a stream the rows `first` and `first + 1` draw from.
struct Place {
  Stream stream;
  Index lane, first;

  /// The same rows in an independent stream, for a draw that is built from two.
  [[nodiscard]] HWY_INLINE Place apart() const {
    return {{stream.key + 0x9E3779B97F4A7C15U, stream.replication, stream.purpose}, lane, first};
  }
  [[nodiscard]] HWY_INLINE Pair gammas(const Pair& shape) const {
    return {GammaSampler(shape[0])(stream, lane, first),
            GammaSampler(shape[1])(stream, lane, first + 1)};
  }
  /// Box and Muller's (1958) two standard normals.
  [[nodiscard]] HWY_INLINE Pair normals() const {
    const Pair u = uniforms();
    return {radius(u[0]) * hn::Cos(kTag, angle(u[1])), radius(u[0]) * hn::Sin(kTag, angle(u[1]))};
  }
  [[nodiscard]] HWY_INLINE Pair uniforms() const {
    const Block bits = block_at(stream, lane, first);
    return {uniform(bits.a, bits.b), uniform(bits.c, bits.d)};
  }
};

RIDGELAB_END_TARGET_NAMESPACE
