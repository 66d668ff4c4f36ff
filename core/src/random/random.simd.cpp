#include "random/random.h"

#include <numbers>

#define HWY_TARGET_INCLUDE "random/random.simd.cpp"
#include "simd/each_target.h"
// These must follow it, to be compiled for each target.
#include "family/family-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ridgelab::simd::HWY_NAMESPACE {

constexpr hn::RebindToUnsigned<Doubles> kWords;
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

std::array<std::uint32_t, 4> philox(std::array<std::uint32_t, 4> counter, std::uint64_t key) {
  const Block x =
      scramble({words(counter[0]), words(counter[1]), words(counter[2]), words(counter[3])}, key);
  const auto low = [](Words w) HWY_ATTR { return static_cast<std::uint32_t>(hn::GetLane(w)); };
  return {low(x.a), low(x.b), low(x.c), low(x.d)};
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

/// Box and Muller's pairs, `count` in all, each stored where `place` says. The stages are separate
/// loops, since one long chain would leave the processor waiting on it.
template <class Place>
HWY_INLINE void normals(const Stream& stream, Index lanes, Index count, Place place) {
  constexpr Index run = 16;
  std::array<Vec, run> sizes;
  std::array<Vec, run> turns;
  for (Index lane = 0; lane < lanes; lane += kLanes) {
    Place next = place;
    for (Index first = 0; 2 * first < count; first += run) {
      const Index pairs = std::min(run, ceil_div(count, 2) - first);
      for (Index j = 0; j < pairs; ++j) {
        const Block x = block_at(stream, lane, first + j);
        sizes[j] = uniform(x.a, x.b);
        turns[j] = angle(uniform(x.c, x.d));
      }
      for (Index j = 0; j < pairs; ++j) sizes[j] = radius(sizes[j]);
      for (Index j = 0; j < pairs; ++j) {
        store(sizes[j] * hn::Cos(kTag, turns[j]), next() + lane);
        if (2 * (first + j) + 1 < count) store(sizes[j] * hn::Sin(kTag, turns[j]), next() + lane);
      }
    }
  }
}

void normal_columns(const Stream& stream, Index first, Index end, Lanes& out) {
  normals(stream, out.lanes(), out.rows() * (end - first),
          [&out, first, end, row = Index{0}, col = first]() mutable {
            double* cell = out(row, col);
            if (++col == end) {
              col = first;
              ++row;
            }
            return cell;
          });
}

void draw_normals(const Stream& stream, Index cols, Lanes& out) {
  normal_columns(stream, 0, cols, out);
}

/// Marsaglia and Tsang's (2000) method. Its test is log u < 3d (log(1 + t) - t + t^2/2 - t^3/3),
/// and the next term of that series settles nearly every case without a logarithm.
class Gamma {
 public:
  explicit Gamma(double shape)
      : shape_(shape), d_((shape < 1 ? shape + 1 : shape) - 1.0 / 3), c_(1 / std::sqrt(9 * d_)) {}

  HWY_INLINE Vec operator()(const Stream& stream, Index lane, Index place) const {
    Vec result = zero();
    for (std::uint32_t attempt = 1; any(result == zero()); ++attempt) {
      const Block x = block_at(stream, lane, place, attempt);
      const Vec t =
          all(c_) * radius(uniform(x.a, x.b)) * hn::Cos(kTag, angle(uniform(x.c, words(0))));
      const Vec u = uniform(x.d, words(0));
      const Vec root = all(1) + t;
      const Vec square = t * t;
      Mask accepted = (all(1) - u) * hn::Min(root, all(1)) > all(0.75 * d_) * square * square;
      if (!hn::AllTrue(kTag, accepted)) {
        const Vec series = logarithm(root) - t + square * (all(0.5) - t * all(1.0 / 3));
        accepted = hn::Or(accepted, hn::Log(kTag, u) < all(3 * d_) * series);
      }
      result =
          hn::IfThenElse(hn::And(accepted, result == zero()), all(d_) * root * root * root, result);
    }
    if (shape_ >= 1) return result;
    const Block x = block_at(stream, lane, place);
    return result * hn::Exp(kTag, hn::Log(kTag, uniform(x.a, x.b)) * all(1 / shape_));
  }

 private:
  double shape_, d_, c_;
};

void draw_bartlett(const Stream& stream, double df, Lanes& out) {
  const Index size = out.cols();
  normals(stream, out.lanes(), size * (size - 1) / 2,
          [&out, size, row = Index{0}, col = Index{0}]() mutable {
            if (++col == size) col = ++row + 1;
            return out(row, col);
          });
  const Stream diagonal{stream.key, stream.replication, Purpose::diagonal};
  for (Index j = 0; j < size; ++j) {
    const Gamma gamma((df - static_cast<double>(j)) / 2);
    for (Index lane = 0; lane < out.lanes(); lane += kLanes)
      store(gamma(diagonal, lane, j), out(j, j) + lane);
    for (double* cell = out(j, j); cell < out(j, j + 1); cell += kLanes)
      store(hn::Sqrt(all(2) * load(cell)), cell);
    std::fill(out(j, 0), out(j, j), 0.0);
  }
}

void draw_chi_squared(const Stream& stream, double df, Lanes& out) {
  const Gamma gamma(df / 2);
  for (Index row = 0; row < out.rows(); ++row) {
    for (Index lane = 0; lane < out.lanes(); lane += kLanes)
      store(all(2) * gamma(stream, lane, row), out(row) + lane);
  }
}

void draw_errors(const Stream& stream, const ErrorLaw& law, Lanes& rows) {
  using Kind = ErrorLaw::Kind;
  const Index last = rows.cols() - 1;
  const auto each = [&](auto error) HWY_ATTR {
    for (Index row = 0; row < rows.rows(); ++row) {
      for (Index lane = 0; lane < rows.lanes(); lane += kLanes) {
        store(error(row, lane, load(rows(row, last) + lane)), rows(row, last) + lane);
      }
    }
  };
  const double a = law.first;
  if (law.kind == Kind::t) {
    // Bailey's (1994) polar form, which needs no rejection.
    each([&](Index row, Index lane, Vec) HWY_ATTR {
      const Block x = block_at(stream, lane, row);
      return uniform(x.a, x.b);
    });
    each([&](Index, Index, Vec u) HWY_ATTR { return hn::Log(kTag, u) * all(-2 / a); });
    each([&](Index, Index, Vec e)
             HWY_ATTR { return all(a > 2 ? a - 2 : a) * hn::Expm1(kTag, hn::Min(e, all(700))); });
    return each([&](Index row, Index lane, Vec square) HWY_ATTR {
      const Block x = block_at(stream, lane, row);
      return hn::Sqrt(square) * hn::Cos(kTag, angle(uniform(x.c, x.d)));
    });
  }
  if (law.kind == Kind::skewed) {
    return each([&, gamma = Gamma(a), unit = 1 / std::sqrt(a)](Index row, Index lane, Vec)
                    HWY_ATTR { return (gamma(stream, lane, row) - all(a)) * all(unit); });
  }
  normal_columns(stream, last, last + 1, rows);
  if (law.kind == Kind::heteroscedastic) {
    each([&](Index row, Index lane, Vec e) HWY_ATTR {
      return e *
             exponential(hn::MulAdd(all(a / 2), load(rows(row, 0) + lane), all(law.second / 2)));
    });
  } else if (law.kind == Kind::ar1) {
    each([&, fresh = std::sqrt(1 - a * a)](Index row, Index lane, Vec e) HWY_ATTR {
      return row == 0 ? e : hn::MulAdd(all(a), load(rows(row - 1, last) + lane), all(fresh) * e);
    });
  } else if (law.kind == Kind::outliers) {
    const Stream choice{stream.key, stream.replication, Purpose::contamination};
    each([&](Index row, Index lane, Vec e) HWY_ATTR {
      const Block x = block_at(choice, lane, row);
      return hn::IfThenElse(uniform(x.a, x.b) < all(a), all(law.second) * e, e);
    });
  }
}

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
Vec large_poisson(const Stream& stream, Index lane, Index place, Vec mean, Mask wanted) {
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

/// The rows that one block of random bits serves.
using Pair = std::array<Vec, 2>;

/// Two rows' counts at once, since neither can be hurried and the loop's end cannot be foreseen.
HWY_INLINE Pair poisson(const Stream& stream, Index lane, Index place, const Pair& mean, Pair u) {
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
    count[r] = hn::IfThenElse(middling, large_poisson(stream, lane, place + r, mean[r], middling),
                              hn::IfThenElse(small, count[r], mean[r]));
  }
  return count;
}

void draw_response(const Stream& stream, Family family, const Lanes& x, const Lanes& beta,
                   double intercept, Lanes& y) {
  for (Index lane = 0; lane < x.lanes(); lane += kLanes) {
    for (Index row = 0; row < x.rows(); ++row) {
      Vec eta = all(intercept);
      for (Index j = 0; j < beta.rows(); ++j)
        eta = hn::MulAdd(load(x(row, j) + lane), load(beta(j) + lane), eta);
      store(respond(family, eta, zero()).mean, y(row) + lane);
    }
    for (Index first = 0; first < x.rows(); first += 2) {
      const Block bits = block_at(stream, lane, first);
      const Index second = std::min(first + 1, x.rows() - 1);
      const Pair u = {uniform(bits.a, bits.b), uniform(bits.c, bits.d)};
      const Pair mean = {load(y(first) + lane), load(y(second) + lane)};
      const Pair drawn = family == Family::binomial
                             ? Pair{one_where(u[0] < mean[0]), one_where(u[1] < mean[1])}
                             : poisson(stream, lane, first, mean, u);
      // An odd last row is both, and keeps the first draw.
      store(drawn[1], y(second) + lane);
      store(drawn[0], y(first) + lane);
    }
  }
}

}  // namespace ridgelab::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ridgelab::simd {
RIDGELAB_KERNEL(philox);
RIDGELAB_KERNEL(draw_normals);
RIDGELAB_KERNEL(draw_bartlett);
RIDGELAB_KERNEL(draw_chi_squared);
RIDGELAB_KERNEL(draw_errors);
RIDGELAB_KERNEL(draw_response);
}  // namespace ridgelab::simd
#endif
