#include "simd/search.h"

#include <numbers>

#define HWY_TARGET_INCLUDE "simd/search.cpp"
#include "simd/each_target.h"
#include "simd/vector-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

constexpr int kMostNodes = 16;
/// How far beyond `low` and `high` the scan looks, in log units. The last stands for the end.
constexpr std::array<double, 3> kTails{3, 9, 36};
/// A walk downhill that gets this far beyond them has reached the end.
constexpr double kWalkLimit = 9;

/// The coefficients of a Chebyshev series.
using Series = std::array<Vec, kMostNodes + 1>;

HWY_INLINE Vec series_at(const Series& terms, int count, Vec x) {
  Vec later = zero();
  Vec latest = zero();
  for (int j = count - 1; j > 0; --j) {
    const Vec next = hn::MulAdd(x + x, later, terms[j] - latest);
    latest = later;
    later = next;
  }
  return hn::MulAdd(x, later, terms[0] - latest);
}

HWY_INLINE void differentiate(const Series& terms, int count, Series& slope) {
  slope[count] = slope[count - 1] = zero();
  for (int j = count - 1; j > 0; --j) slope[j - 1] = hn::MulAdd(all(2 * j), terms[j], slope[j + 1]);
  slope[0] *= all(0.5);
}

/// Newton's method on the derivative of a Chebyshev series, kept inside a shrinking bracket.
HWY_INLINE Vec series_minimum(const Series& terms, int count, Vec left, Vec x, Vec right) {
  Series slope;
  Series bend;
  differentiate(terms, count, slope);
  differentiate(slope, count - 1, bend);
  for (int step = 0; step < 40; ++step) {
    const Vec gradient = series_at(slope, count - 1, x);
    left = hn::IfThenElse(gradient > zero(), left, x);
    right = hn::IfThenElse(gradient > zero(), x, right);
    const Vec newton = x - gradient / series_at(bend, count - 2, x);
    const Vec next =
        hn::IfThenElse(hn::And(newton >= left, newton <= right), newton, (left + right) * all(0.5));
    const bool moved = any(hn::Abs(next - x) > all(1e-6));
    x = next;
    if (!moved) break;
  }
  return x;
}

/// Chebyshev-Lobatto nodes in ascending order, and the map from values there to coefficients.
struct Interpolation {
  std::array<double, kMostNodes> nodes{};
  std::array<std::array<double, kMostNodes>, kMostNodes> transform{};
};

const Interpolation& interpolation(int count) {
  static const auto by_count = [] {
    std::array<Interpolation, kMostNodes + 1> tables;
    for (int last = 1; last < kMostNodes; ++last) {
      auto& [nodes, transform] = tables[last + 1];
      for (int j = 0; j <= last; ++j) {
        nodes[j] = -std::cos(std::numbers::pi * j / last);
        double before = nodes[j];
        double chebyshev = 1;
        for (int degree = 0; degree <= last; ++degree) {
          const double ends =
              (j == 0 || j == last ? 0.5 : 1) * (degree == 0 || degree == last ? 0.5 : 1);
          transform[degree][j] = 2 * ends * chebyshev / last;
          before = std::exchange(chebyshev, 2 * nodes[j] * chebyshev - before);
        }
      }
    }
    return tables;
  }();
  return by_count[count];
}

/// Works on log k in the positive domain, and on the parameter itself in the others.
class Searcher {
 public:
  Searcher(const Search& search, const Criterion& criterion, double* best)
      : search_(search),
        criterion_(criterion),
        lanes_(search.lanes),
        best_(best),
        left_(lanes_),
        right_(lanes_),
        least_(lanes_),
        open_(lanes_, 1.0),
        chebyshev_(interpolation(search.effort.nodes)) {}

  void run() {
    if (search_.domain == Domain::integer) return count_through();
    search_.start == nullptr ? scan() : surround_start();
    close_in();
    if (search_.guide != nullptr) consult_guide();
    if (!rivals_.empty()) try_rivals();
  }

 private:
  struct Lowest {
    Vec value, left, place, right;
  };

  void close_in() {
    for (int round = 0; round < 40 && std::count(open_.begin(), open_.end(), 1.0) > 0; ++round) {
      evaluate(criterion_, search_.effort.nodes,
               [&](Index j, Index i) HWY_ATTR { return place(all(chebyshev_.nodes[j]), i); });
      for (Index i = 0; i < lanes_; i += kLanes) refine(i);
    }
  }

  /// Notes the lowest basin but the winner's, which may go lower between the points of the scan.
  template <class Place>
  void find_rival(const Lowest& winner, Index count, Index i, Place place_of) {
    Vec least = all(kInfinity);
    for (Index j = 1; j + 1 < count; ++j) {
      const Vec here = value(j, i);
      const Vec beside = hn::Min(value(j - 1, i), value(j + 1, i));
      const Mask rival =
          hn::And(here + noise(here) < beside, hn::And(here > winner.value, here < least));
      if (!any(rival)) continue;
      least = hn::IfThenElse(rival, here, least);
      note_rival(rival, place_of(j - 1, i), place_of(j + 1, i), i);
    }
  }

  void consult_guide() {
    constexpr double widest_span = 60;
    const double step = search_.effort.step;
    // From the answer down, so that the least value that beats it is noted last.
    const auto place_of = [&](Index j, Index i) HWY_ATTR {
      return hn::Min(inward(best_ + i), inward(search_.high + i)) -
             all(2 * step * static_cast<double>(j + 2));
    };
    const auto above_low = [&](Index j, Index i)
                               HWY_ATTR { return place_of(j, i) - inward(search_.low + i); };
    double span = 0;
    for (Index i = 0; i < lanes_; i += kLanes)
      span =
          std::max(span, greatest(hn::IfThenElseZero(above_low(0, i) > zero(), above_low(0, i))));
    const auto count = static_cast<Index>(std::ceil(std::min(span, widest_span) / (2 * step)));
    if (count > 0) evaluate(*search_.guide, count, place_of);
    for (Index j = 0; j < count; ++j) {
      for (Index i = 0; i < lanes_; i += kLanes) {
        const Mask beats = hn::And(above_low(j, i) > zero(), value(j, i) < load(&least_[i]));
        note_rival(beats, place_of(j, i) - all(step), place_of(j, i) + all(step), i);
      }
    }
  }

  void note_rival(Mask which, Vec left, Vec right, Index i) {
    if (!any(which)) return;
    rivals_.resize(2 * lanes_);
    store(hn::IfThenElse(which, left, load(&rivals_[i])), &rivals_[i]);
    store(hn::IfThenElse(which, right, load(&rivals_[lanes_ + i])), &rivals_[lanes_ + i]);
  }

  void try_rivals() {
    const Buffer first(best_, best_ + lanes_);
    const Buffer first_least = least_;
    for (Index i = 0; i < lanes_; ++i) {
      open_[i] = rivals_[i] < rivals_[lanes_ + i] ? 1 : 0;
      if (open_[i] == 0) continue;
      left_[i] = rivals_[i];
      right_[i] = rivals_[lanes_ + i];
    }
    close_in();
    for (Index i = 0; i < lanes_; ++i) {
      if (!(least_[i] < first_least[i])) best_[i] = first[i];
    }
  }

  [[nodiscard]] bool positive() const { return search_.domain == Domain::positive; }
  [[nodiscard]] Vec inward(const double* x) const {
    return positive() ? logarithm(load(x)) : load(x);
  }
  [[nodiscard]] Vec outward(Vec t) const {
    return positive() ? bounded_exp(hn::Min(all(700), t)) : t;
  }
  [[nodiscard]] Vec value(Index j, Index i) const { return load(&values_[j * lanes_ + i]); }
  [[nodiscard]] Vec noise(Vec size) const { return all(search_.effort.noise) * hn::Abs(size); }

  /// The point of the bracket at x in [-1, 1].
  [[nodiscard]] Vec place(Vec x, Index i) const {
    return (load(&left_[i]) * (all(1) - x) + load(&right_[i]) * (all(1) + x)) * all(0.5);
  }

  template <class Place>
  void evaluate(const Criterion& criterion, Index count, Place place_of, Index first = 0) {
    const Index end = first + count;
    candidates_.resize(std::max<std::size_t>(candidates_.size(), end * lanes_));
    values_.resize(candidates_.size());
    for (Index j = first; j < end; ++j) {
      for (Index i = 0; i < lanes_; i += kLanes)
        store(outward(place_of(j, i)), &candidates_[j * lanes_ + i]);
    }
    criterion(&candidates_[first * lanes_], count, &values_[first * lanes_]);
    for (Index at = first * lanes_; at < end * lanes_; at += kLanes) {
      const Vec found = load(&values_[at]);
      store(hn::IfThenElse(hn::IsNaN(found), all(kInfinity), found), &values_[at]);
    }
  }

  /// The first of the lowest values, and the places on either side of it.
  template <class Place>
  [[nodiscard]] Lowest lowest(Index count, Index i, Place place_of) const {
    Vec before = place_of(0, i);
    Vec at = before;
    Lowest best{all(kInfinity), at, at, at};
    for (Index j = 0; j < count; ++j) {
      const Vec after = place_of(std::min(j + 1, count - 1), i);
      const Mask lower = value(j, i) < best.value;
      best = {hn::Min(value(j, i), best.value), hn::IfThenElse(lower, before, best.left),
              hn::IfThenElse(lower, at, best.place), hn::IfThenElse(lower, after, best.right)};
      before = at;
      at = after;
    }
    return best;
  }

  void settle(Mask which, Vec answer, Index i) {
    const Mask now = hn::And(which, load(&open_[i]) > zero());
    store(hn::IfThenElse(now, answer, load(best_ + i)), best_ + i);
    store(hn::IfThenZeroElse(now, load(&open_[i])), &open_[i]);
  }

  void count_through() {
    double widest = 0;
    for (Index i = 0; i < lanes_; ++i) widest = std::max(widest, search_.high[i] - search_.low[i]);
    const Index count = static_cast<Index>(std::min(widest, 1e5)) + 1;
    const auto place_of = [&](Index j, Index i) HWY_ATTR {
      return hn::Min(load(search_.low + i) + all(static_cast<double>(j)), load(search_.high + i));
    };
    evaluate(criterion_, count, place_of);
    for (Index i = 0; i < lanes_; i += kLanes) {
      const Lowest found = lowest(count, i, place_of);
      store(nan_where(found.value == all(kInfinity), found.place), best_ + i);
    }
  }

  [[nodiscard]] bool falls(Index from, Index to) const {
    for (Index i = 0; i < lanes_; i += kLanes) {
      if (any(hn::Not(value(to, i) > value(from, i) + noise(value(from, i))))) return true;
    }
    return false;
  }

  void scan() {
    constexpr double interval_span = 8;
    constexpr double widest_span = 200;
    double span = interval_span;
    for (Index i = 0; i < lanes_; i += kLanes) {
      store(inward(search_.low + i), &left_[i]);
      store(inward(search_.high + i), &right_[i]);
      const Vec width = load(&right_[i]) - load(&left_[i]);
      if (positive())
        span = std::max(span, greatest(hn::IfThenElseZero(width < all(widest_span), width)));
    }
    const auto steps = static_cast<Index>(std::ceil(span / search_.effort.step));
    const Index tails = positive() ? std::ssize(kTails) : 0;
    const Index count = steps + 1 + 2 * tails;
    const double stride = 2.0 / static_cast<double>(steps);
    const auto place_of = [&](Index j, Index i) HWY_ATTR {
      if (j < tails) return load(&left_[i]) - all(kTails[tails - 1 - j]);
      if (j > tails + steps) return load(&right_[i]) + all(kTails[j - tails - steps - 1]);
      return place(all(static_cast<double>(j - tails) * stride - 1), i);
    };
    candidates_.resize(count * lanes_);
    values_.resize(count * lanes_);
    for (Index at = 0; at < tails * lanes_; at += kLanes) {
      store(all(kInfinity), &values_[at]);
      store(all(kInfinity), &values_[(count - tails) * lanes_ + at]);
    }
    evaluate(criterion_, steps + 1, place_of, tails);
    // A tail has one minimum at most, so it matters only if the criterion falls toward it.
    if (tails > 0 && falls(tails + 1, tails)) evaluate(criterion_, tails, place_of);
    if (tails > 0 && falls(tails + steps - 1, tails + steps))
      evaluate(criterion_, tails, place_of, count - tails);
    for (Index i = 0; i < lanes_; i += kLanes) {
      const Lowest found = lowest(count, i, place_of);
      find_rival(found, count, i, place_of);
      store(found.left, &left_[i]);
      store(found.right, &right_[i]);
      store(found.value, &least_[i]);
      settle(found.value == all(kInfinity), all(kNaN), i);
      if (!positive()) continue;
      const Vec as_good =
          hn::IfThenElse(hn::IsInf(found.value), found.value, found.value + noise(found.value));
      settle(value(count - 1, i) <= as_good, all(kInfinity), i);
      settle(value(0, i) <= as_good, zero(), i);
    }
  }

  void surround_start() {
    for (Index i = 0; i < lanes_; i += kLanes) {
      const Vec start = inward(search_.start + i);
      const Vec inside = hn::Min(hn::Max(start, inward(search_.low + i) - all(kTails[0])),
                                 inward(search_.high + i) + all(kTails[0]));
      store(inside - all(search_.effort.step), &left_[i]);
      store(inside + all(search_.effort.step), &right_[i]);
      settle(hn::IsNaN(start), start, i);
    }
  }

  void refine(Index i) {
    const int count = search_.effort.nodes;
    const Lowest found =
        lowest(count, i, [&](Index j, Index) HWY_ATTR { return all(chebyshev_.nodes[j]); });
    Series terms;
    Vec range = zero();
    // The nodes are symmetric, so even terms need only sums of pairs, and odd ones differences.
    std::array<std::array<Vec, kMostNodes / 2>, 2> pairs;
    for (int j = 0; j < count / 2; ++j) {
      const Vec left = value(j, i) - found.value;
      const Vec right = value(count - 1 - j, i) - found.value;
      range = hn::Max(range, hn::Max(left, right));
      pairs[0][j] = left + right;
      pairs[1][j] = left - right;
    }
    for (int degree = 0; degree < count; ++degree) {
      Vec sum = zero();
      for (int j = 0; j < count / 2; ++j)
        sum = hn::MulAdd(all(chebyshev_.transform[degree][j]), pairs[degree % 2][j], sum);
      terms[degree] = sum;
    }
    const Vec misfit = hn::Abs(terms[count - 1]) + hn::Abs(terms[count - 2]);
    const Mask fits = hn::And(hn::IsFinite(range),
                              misfit <= all(search_.effort.tolerance) * range + noise(found.value));
    const Vec x = hn::IfThenElse(
        fits, series_minimum(terms, count, found.left, found.place, found.right), found.place);
    if (!rivals_.empty() || search_.guide != nullptr) {
      const Vec least = found.value + hn::IfThenElseZero(fits, series_at(terms, count, x));
      store(hn::IfThenElse(load(&open_[i]) > zero(), least, load(&least_[i])), &least_[i]);
    }
    const Vec width = load(&right_[i]) - load(&left_[i]);
    Mask done = hn::Or(fits, width < all(1e-10));
    Vec left = place(found.left, i);
    Vec right = place(found.right, i);
    settle(found.value == all(kInfinity), all(kNaN), i);
    if (search_.start != nullptr) {
      // At an edge, walk on with a longer stride.
      const Mask down = x == all(-1);
      const Mask up = x == all(1);
      const Mask flat = range <= noise(found.value);
      settle(hn::And(down, hn::Or(flat, left < inward(search_.low + i) - all(kWalkLimit))), zero(),
             i);
      settle(hn::And(up, hn::Or(flat, right > inward(search_.high + i) + all(kWalkLimit))),
             all(kInfinity), i);
      left -= hn::IfThenElseZero(down, all(1.5) * width);
      right += hn::IfThenElseZero(up, all(1.5) * width);
      done = hn::AndNot(hn::Or(down, up), done);
    }
    const Mask open = load(&open_[i]) > zero();
    store(hn::IfThenElse(open, outward(place(x, i)), load(best_ + i)), best_ + i);
    const Mask again = hn::AndNot(done, open);
    store(one_where(again), &open_[i]);
    store(hn::IfThenElse(again, left, load(&left_[i])), &left_[i]);
    store(hn::IfThenElse(again, right, load(&right_[i])), &right_[i]);
  }

  const Search& search_;
  const Criterion& criterion_;
  Index lanes_;
  double* best_;
  Scratch left_, right_;
  Buffer least_;  ///< The criterion at the answer, if it may have a rival.
  /// The left ends of second brackets and then their right ends, which are equal where there is
  /// none.
  Buffer rivals_;
  Buffer open_;  ///< 1 in lanes that have no answer yet.
  Scratch candidates_, values_;
  const Interpolation& chebyshev_;
};

void minimize(const Search& search, const Criterion& criterion, double* best) {
  Searcher(search, criterion, best).run();
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(minimize);
