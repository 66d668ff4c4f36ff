#include "simd/rotations.h"

#define HWY_TARGET_INCLUDE "simd/rotations.cpp"
#include "simd/each_target.h"
#include "simd/vector-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

/// Several columns share each load of the vectors.
template <Index width>
HWY_INLINE void update_columns(const TridiagonalStep& step, Index first, double* product) {
  const auto [matrix, stride, v, w, next] = step;
  std::array<Vec, width> v_of;
  std::array<Vec, width> w_of;
  std::array<Vec, width> next_of;
  std::array<Vec, width> dots;
  HWY_UNROLL(4)
  for (Index c = 0; c < width; ++c) {
    v_of[c] = all(v[first + c]);
    w_of[c] = all(w[first + c]);
    next_of[c] = all(next[first + c]);
    dots[c] = zero();
  }
  Index i = 0;
  for (; i + kLanes <= first; i += kLanes) {
    const Vec vi = load(v + i);
    const Vec wi = load(w + i);
    const Vec xi = load(next + i);
    Vec sum = load(product + i);
    HWY_UNROLL(4)
    for (Index c = 0; c < width; ++c) {
      double* cells = matrix + (first + c) * stride + i;
      const Vec a = hn::NegMulAdd(wi, v_of[c], hn::NegMulAdd(vi, w_of[c], load(cells)));
      store(a, cells);
      dots[c] = hn::MulAdd(a, xi, dots[c]);
      sum = hn::MulAdd(a, next_of[c], sum);
    }
    store(sum, product + i);
  }
  for (; i < first + width; i += kLanes) {
    const Vec rows = hn::Iota(kTag, static_cast<double>(i));
    Vec sum = load(product + i);
    HWY_UNROLL(4)
    for (Index c = 0; c < width; ++c) {
      double* cells = matrix + (first + c) * stride + i;
      const Vec diagonal = all(static_cast<double>(first + c));
      const Vec a = hn::IfThenElseZero(
          rows <= diagonal,
          hn::NegMulAdd(load(w + i), v_of[c], hn::NegMulAdd(load(v + i), w_of[c], load(cells))));
      store(a, cells);
      dots[c] = hn::MulAdd(a, load(next + i), dots[c]);
      sum = hn::MulAdd(hn::IfThenElseZero(rows < diagonal, a), next_of[c], sum);
    }
    store(sum, product + i);
  }
  HWY_UNROLL(4)
  for (Index c = 0; c < width; ++c) product[first + c] += total(dots[c]);
}

void update_and_multiply(const TridiagonalStep& step, Index begin, Index end, double* product) {
  Index col = begin;
  for (; col + 4 <= end; col += 4) update_columns<4>(step, col, product);
  for (; col < end; ++col) update_columns<1>(step, col, product);
}

HWY_INLINE double dot(const double* a, const double* b, Index size) {
  std::array<Vec, 2> sums = {zero(), zero()};
  Index i = 0;
  for (; i + 2 * kLanes <= size; i += 2 * kLanes) {
    sums[0] = hn::MulAdd(load(a + i), load(b + i), sums[0]);
    sums[1] = hn::MulAdd(load(a + i + kLanes), load(b + i + kLanes), sums[1]);
  }
  if (i < size) sums[0] = hn::MulAdd(load(a + i), load(b + i), sums[0]);
  return total(sums[0] + sums[1]);
}

bool orthogonalize(double* columns, Index stride, Index count, Index measured) {
  constexpr int most_sweeps = 60;
  const double tolerance = kEpsilon * std::sqrt(static_cast<double>(measured));
  // A column that has shrunk to this share of its first square is rounding error, and would never
  // settle.
  constexpr double spent = kEpsilon * kEpsilon / 64;
  std::vector<double> squares(count);
  std::vector<double> floors(count);
  for (Index j = 0; j < count; ++j) {
    squares[j] = dot(columns + j * stride, columns + j * stride, measured);
    floors[j] = spent * squares[j];
  }
  bool settled = false;
  for (int sweep = 0; sweep < most_sweeps && !settled; ++sweep) {
    settled = true;
    for (Index i = 0; i < count; ++i) {
      for (Index j = i + 1; j < count; ++j) {
        if (squares[i] <= floors[i] || squares[j] <= floors[j]) continue;
        double* a = columns + i * stride;
        double* b = columns + j * stride;
        const double overlap = dot(a, b, measured);
        if (std::abs(overlap) <= tolerance * std::sqrt(squares[i]) * std::sqrt(squares[j]))
          continue;
        settled = false;
        const double ratio = (squares[j] - squares[i]) / (2 * overlap);
        const double size = std::abs(ratio);
        const double tangent =
            std::copysign(1.0, ratio) / (size + (size < 1e150 ? std::sqrt(1 + size * size) : size));
        const Vec cosine = all(1 / std::sqrt(1 + tangent * tangent));
        const Vec sine = cosine * all(tangent);
        std::array<Vec, 2> new_squares = {zero(), zero()};
        for (Index k = 0; k < stride; k += kLanes) {
          const Vec x = hn::NegMulAdd(sine, load(b + k), cosine * load(a + k));
          const Vec y = hn::MulAdd(sine, load(a + k), cosine * load(b + k));
          store(x, a + k);
          store(y, b + k);
          if (k >= measured) continue;
          new_squares[0] = hn::MulAdd(x, x, new_squares[0]);
          new_squares[1] = hn::MulAdd(y, y, new_squares[1]);
        }
        squares[i] = total(new_squares[0]);
        squares[j] = total(new_squares[1]);
      }
    }
  }
  return settled;
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(update_and_multiply);
RIDGELAB_KERNEL(orthogonalize);
