// Householder reflections make the matrix tridiagonal, T = H'A H, and then turn the eigenvectors
// V of T into those of A, H V (Golub and Van Loan 2013, section 8.3.1).

#include <cmath>

#include "base/lists.h"
#include "base/team.h"
#include "linalg/decompose.h"
#include "linalg/tridiagonal_eigen.h"
#include "ridgelab/error.h"
#include "ridgelab/parallel.h"
#include "simd/products.h"
#include "simd/rotations.h"

namespace ridgelab {
namespace {

struct Tridiagonal {
  Vector diagonal;
  Vector off_diagonal;  ///< off_diagonal[i] joins i and i + 1.
  Index stride;
  Buffer reflections;  ///< Column j holds, above the diagonal, the u of I - u u'.
};

/// Applies the last reflection's update A -= v w' + w v' to the leading columns, and multiplies
/// them by the next reflection's u. Large steps are shared among threads, in parts of equal area.
class Stepper {
 public:
  Stepper(Index stride, const Run& run) : products_(stride, kParts), threads_(run.threads) {}

  /// Returns A u.
  auto take(const simd::TridiagonalStep& step, Index size) {
    constexpr Index worth_sharing = 450;
    step_ = step;
    size_ = size;
    auto product = products_.col(0).head(size);
    if (size < worth_sharing) {
      team_.reset();
      take_columns(0, size, 0);
      return product;
    }
    if (!team_) {
      team_.emplace(Run{.threads = threads_}, kParts,
                    [this](Index part) { take_columns(edge(part), edge(part + 1), part); });
    }
    team_->round();
    for (Index part = 1; part < kParts; ++part) product += products_.col(part).head(size);
    return product;
  }

 private:
  static constexpr Index kParts = 4;

  [[nodiscard]] Index edge(Index part) const {
    const double share = std::sqrt(static_cast<double>(part) / kParts);
    return part == kParts ? size_ : static_cast<Index>(size_ * share) / kWide * kWide;
  }
  void take_columns(Index begin, Index end, Index part) {
    products_.col(part).head(padded(size_)).setZero();
    simd::update_and_multiply(step_, begin, end, products_.col(part).data());
  }

  Matrix products_;
  int threads_;
  simd::TridiagonalStep step_{};
  Index size_ = 0;
  std::optional<Team> team_;
};

Tridiagonal tridiagonalize(const MatrixView& symmetric, double unit, const Run& run) {
  const Index n = symmetric.rows();
  const Index stride = padded(n) + kWide;
  Tridiagonal t{Vector(n), Vector::Zero(n), stride, Buffer(stride * n)};
  Eigen::Map<Matrix> a(t.reflections.data(), stride, n);
  a.topRows(n).triangularView<Eigen::Upper>() = symmetric / unit;

  Vector v = Vector::Zero(stride);
  Vector w = Vector::Zero(stride);
  Stepper stepper(stride, run);
  for (Index j = n - 1; j >= 0; --j) {
    if (n > 1000 && j % 64 == 0 && run.progress && !run.progress(1 - static_cast<double>(j) / n)) {
      throw Cancelled();
    }
    a.col(j).head(j + 1) -= v.head(j + 1) * w[j] + w.head(j + 1) * v[j];
    t.diagonal[j] = std::exchange(a(j, j), 0);
    if (j == 0) break;
    auto u = a.col(j).head(j);
    const double length = u.norm();
    if (length > kEpsilon * kEpsilon) {
      t.off_diagonal[j - 1] = -std::copysign(length, u[j - 1]);
      u[j - 1] -= t.off_diagonal[j - 1];
      u /= std::sqrt(length * std::abs(u[j - 1]));
    } else {
      u.setZero();
    }
    const auto au = stepper.take({a.data(), stride, v.data(), w.data(), u.data()}, j);
    w.head(j) = au - (u.dot(au) / 2) * u;
    v.head(j) = u;
  }
  return t;
}

/// Gathers the reflections into groups that are applied together. A group has as many rows as the
/// last of its reflections.
std::vector<simd::Reflectors> grouped_reflections(const Tridiagonal& t, const Run& run) {
  constexpr Index together = 32;
  const Index n = t.diagonal.size();
  const Eigen::Map<const Matrix> all(t.reflections.data(), t.stride, n);
  std::vector<simd::Reflectors> groups(ceil_div(n, together));
  parallel_for(run, std::ssize(groups), [&](Index group, int /*worker*/) {
    const Index first = group * together;
    const Index count = std::min(together, n - first);
    groups[group] = {to_panels(all.block(0, first, first + count, count)), Panels(count, count)};
    simd::add_gram(groups[group].u, groups[group].overlaps, std::span<const double* const>());
  });
  return groups;
}

}  // namespace

Eigenpairs symmetric_eigen(const MatrixView& symmetric, const Run& run) {
  const Index n = symmetric.rows();
  if (n == 0) return {};
  const double unit = std::max(symmetric.cwiseAbs().maxCoeff(), std::numeric_limits<double>::min());
  Tridiagonal t = tridiagonalize(symmetric, unit, run);
  const Run shared = n < kWorthThreads ? Run{.threads = 1} : run;
  const Panels inner = tridiagonal_eigen(t.diagonal, t.off_diagonal, shared);
  const std::vector<simd::Reflectors> groups = grouped_reflections(t, shared);

  const std::vector<Index> order = ordered_by(n, [&](Index i) { return -t.diagonal[i]; });
  Eigenpairs pairs{unit * t.diagonal(order), Matrix(n, n)};
  std::vector<Index> rank(n);
  for (Index j = 0; j < n; ++j) rank[order[j]] = j;

  parallel_for(shared, ceil_div(n, kVectorsAtOnce), [&](Index task, int /*worker*/) {
    const Index first = task * kVectorsAtOnce;
    Panels vectors = inner.block(0, first, n, std::min(kVectorsAtOnce, n - first));
    for (const simd::Reflectors& group : groups) simd::reflect(group, vectors);
    for (Index j = 0; j < vectors.cols(); ++j) {
      for (Index i = 0; i < n; ++i) pairs.vectors(i, rank[first + j]) = vectors(i, j);
    }
  });
  return pairs;
}

}  // namespace ridgelab
