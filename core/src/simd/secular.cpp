#include "simd/secular.h"

#define HWY_TARGET_INCLUDE "simd/secular.cpp"
#include "simd/each_target.h"
#include "simd/vector-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

/// The terms of the poles on one side of a root, and their derivative.
struct Side {
  Vec sum;
  Vec slope;

  HWY_INLINE void add(double z, Vec ratio) {
    sum = hn::MulAdd(all(z), ratio, sum);
    slope = hn::MulAdd(ratio, ratio, slope);
  }
};

struct Sides {
  Side below;
  Side above;
};

HWY_INLINE Vec numbers_from(Index first) { return hn::Iota(kTag, static_cast<double>(first)); }

HWY_INLINE Sides evaluate(const Secular& s, Index first, Vec origin, Vec offset) {
  const auto ratio = [&](Index j)
                         HWY_ATTR { return all(s.z[j]) / ((all(s.poles[j]) - origin) - offset); };
  Sides sides{{zero(), zero()}, {zero(), zero()}};
  Index j = 0;
  for (; j < first; ++j) sides.below.add(s.z[j], ratio(j));
  for (; j < std::min(s.size, first + kLanes); ++j) {
    const Mask above = all(static_cast<double>(j)) > numbers_from(first);
    const Vec term = ratio(j);
    sides.below.add(s.z[j], hn::IfThenZeroElse(above, term));
    sides.above.add(s.z[j], hn::IfThenElseZero(above, term));
  }
  for (; j < s.size; ++j) sides.above.add(s.z[j], ratio(j));
  return sides;
}

/// The root of c - a / x + b / (gap - x), which has this value at `x`, and whose two fractions have
/// these slopes there: the "middle way" of Li (1993).
HWY_INLINE Vec middle_way(Vec x, Vec gap, Vec value, Vec near_slope, Vec far_slope) {
  const Vec rest = gap - x;
  const Vec a = near_slope * x * x;
  const Vec b = far_slope * rest * rest;
  const Vec c = value + near_slope * x - far_slope * rest;
  const Vec linear = c * gap + a + b;
  const Vec lean = c * gap - a + b;
  const Vec root = hn::Sqrt(lean * lean + all(4) * a * b);
  const Mask positive = linear > zero();
  return hn::IfThenElse(positive, all(2) * a * gap, linear - root) /
         hn::IfThenElse(positive, linear + root, c + c);
}

bool find_roots(Secular& s, Index first) {
  // A step leaves an error of its own square.
  constexpr double last_step = 0x1p-27;
  const Vec noise = all(kEpsilon * (1 + std::sqrt(static_cast<double>(s.size)) / 2));
  const Vec last = all(static_cast<double>(s.size - 1));
  const Vec left = load(&s.poles[first]);
  const Vec right = load(&s.poles[first + 1]);
  const Vec gap = right - left;

  Vec distance = gap * all(0.5);
  Sides at = evaluate(s, first, left, distance);
  const Mask backward =
      hn::And(all(1) + at.below.sum + at.above.sum < zero(), numbers_from(first) < last);
  const Vec origin = hn::IfThenElse(backward, right, left);
  const Vec direction = hn::IfThenElse(backward, all(-1), all(1));
  Vec low = zero();
  Vec high = distance;
  Mask open = numbers_from(first) <= last;
  for (int step = 0; step < s.most_steps; ++step) {
    const Vec value = direction * (all(1) + at.below.sum + at.above.sum);
    open = hn::And(open, hn::Abs(value) > noise * (all(1) - at.below.sum + at.above.sum));
    low = hn::IfThenElse(value < zero(), distance, low);
    high = hn::IfThenElse(value > zero(), distance, high);
    const Vec next =
        middle_way(distance, gap, value, hn::IfThenElse(backward, at.above.slope, at.below.slope),
                   hn::IfThenElse(backward, at.below.slope, at.above.slope));
    const Mask close = hn::Abs(next - distance) <= all(last_step) * distance;
    const Mask trusted = hn::Or(close, hn::And(low < next, next < high));
    distance =
        hn::IfThenElse(open, hn::IfThenElse(trusted, next, (low + high) * all(0.5)), distance);
    open = hn::AndNot(close, open);
    if (!any(open)) break;
    at = evaluate(s, first, origin, direction * distance);
  }
  store(origin, &s.origins[first]);
  store(direction * distance, &s.offsets[first]);
  return !any(open);
}

bool solve_secular(Secular& s) {
  if (s.size == 0) return true;
  double squares = 0;
  for (Index j = 0; j < s.size; ++j) squares += s.z[j] * s.z[j];
  // The last root is within `squares` of its pole. One more pole, of no weight, closes its
  // interval.
  const double largest = s.poles[s.size - 1];
  s.poles[s.size] = largest + 2 * (squares + kEpsilon * std::abs(largest));
  for (Index first = 0; first < s.size; first += kLanes) {
    if (!find_roots(s, first)) return false;
  }

  for (Index first = 0; first < s.size; first += kLanes) {
    const Vec pole = load(&s.poles[first]);
    Vec square = all(1);
    for (Index i = 0; i < s.size; ++i) {
      const Vec apart = all(s.poles[i]) - pole;
      square *= ((all(s.origins[i]) - pole) + all(s.offsets[i])) /
                hn::IfThenElse(apart == zero(), all(1), apart);
    }
    store(hn::CopySign(hn::Sqrt(square), load(&s.z[first])), &s.z[first]);
  }
  return true;
}

void secular_vectors(const Secular& s, Index first, std::span<const Index> rows, Panels& vectors) {
  for (Index col = 0; col < std::min(vectors.cols(), s.size - first); col += kLanes) {
    const Vec origin = load(&s.origins[first + col]);
    const Vec offset = load(&s.offsets[first + col]);
    double* cells = &vectors(0, col);
    Vec squares = zero();
    for (Index j = 0; j < s.size; ++j) {
      const Vec component = all(s.z[j]) / ((all(s.poles[j]) - origin) - offset);
      store(component, cells + rows[j] * kWide);
      squares = hn::MulAdd(component, component, squares);
    }
    const Vec scale = all(1) / hn::Sqrt(squares);
    const Mask real = numbers_from(first + col) < all(static_cast<double>(s.size));
    for (const Index row : rows) {
      store(hn::IfThenElseZero(real, scale * load(cells + row * kWide)), cells + row * kWide);
    }
  }
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(solve_secular);
RIDGELAB_KERNEL(secular_vectors);
