// Poisson variates. This follows variates-inl.h, once for each target.

RIDGELAB_BEGIN_TARGET_NAMESPACE

/// The log of a Poisson probability, by Stirling's series. Counts too small for it to be exact have
/// no chance under the means that use it.
HWY_INLINE Vec log_poisson(Vec count, Vec mean) {
  const Vec k = hn::Max(count, all(1));
  const Vec inverse = all(1) / k;
  const Vec square = inverse * inverse;
  const Vec series =
      inverse *
      hn::MulAdd(square, hn::MulSub(square, all(1.0 / 1260), all(1.0 / 360)), all(1.0 / 12));
  return k * logarithm_1p((mean - k) * inverse) + (k - mean) -
         all(0.5) * hn::Log(kTag, all(2 * std::numbers::pi) * k) - series;
}

/// Hormann's (1993) transformed rejection.
inline Vec large_poisson(const Stream& stream, Index lane, Index place, Vec mean, Mask wanted) {
  const Vec b = hn::MulAdd(all(2.53), hn::Sqrt(mean), all(0.931));
  const Vec a = hn::MulSub(all(0.02483), b, all(0.059));
  const Vec height = all(1.1239) + all(1.1328) / (b - all(3.4));
  Vec result = zero();
  for (std::uint32_t attempt = 1; any(wanted); ++attempt) {
    const Block x = block_at(stream, lane, place, attempt);
    const Vec u = uniform(x.a, x.b) - all(0.5);
    const Vec inverse = all(1) / (all(0.5) - hn::Abs(u));
    const Vec count = hn::Floor(hn::MulAdd(hn::MulAdd(a + a, inverse, b), u, mean + all(0.43)));
    const Vec hat = uniform(x.c, x.d) * height / hn::MulAdd(a * inverse, inverse, b);
    const Mask accepted =
        hn::And(wanted, hn::And(count >= zero(), hn::Log(kTag, hat) <= log_poisson(count, mean)));
    result = hn::IfThenElse(accepted, count, result);
    wanted = hn::AndNot(accepted, wanted);
  }
  return result;
}

/// Small means are drawn by inversion. Two rows share the loop, since each step waits for the last
/// and the processor cannot predict where it ends.
HWY_INLINE Pair poisson(const Place& place, const Pair& mean) {
  constexpr double large = 50;
  // Beyond this a count is its mean to more digits than it has.
  constexpr double huge = 1e24;
  static constexpr auto reciprocals = [] {
    std::array<double, 160> values{};
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1.0 / static_cast<double>(i + 1);
    return values;
  }();
  const Pair rate = {hn::IfThenElseZero(mean[0] < all(large), mean[0]),
                     hn::IfThenElseZero(mean[1] < all(large), mean[1])};
  Pair chance = {bounded_exp(hn::Neg(rate[0])), bounded_exp(hn::Neg(rate[1]))};
  Pair u = place.uniforms();
  Pair count = {zero(), zero()};
  for (std::size_t k = 0; k < reciprocals.size(); k += 4) {
    HWY_UNROLL(4)
    for (std::size_t step = k; step < k + 4; ++step) {
      HWY_UNROLL(2)
      for (Index r = 0; r < 2; ++r) {
        u[r] -= chance[r];
        count[r] = hn::IfThenElse(u[r] > zero(), count[r] + all(1), count[r]);
        chance[r] *= rate[r] * all(reciprocals[step]);
      }
    }
    if (!any(hn::Max(u[0], u[1]) > zero())) break;
  }
  HWY_UNROLL(2)
  for (Index r = 0; r < 2; ++r) {
    const Mask small = mean[r] < all(large);
    if (hn::AllTrue(kTag, small)) continue;
    const Mask middling = hn::AndNot(small, mean[r] < all(huge));
    count[r] = hn::IfThenElse(
        middling, large_poisson(place.stream, place.lane, place.first + r, mean[r], middling),
        hn::IfThenElse(small, count[r], mean[r]));
  }
  return count;
}

RIDGELAB_END_TARGET_NAMESPACE
