// The minimum covariance determinant (Rousseeuw 1984) is the half of the rows that spread least.
// Taking the half that lie nearest to any half never raises the determinant (Rousseeuw and Van
// Driessen 1999). As in Hubert, Rousseeuw and Verdonck (2012), those steps begin from a few bounded
// estimates of the shape and not from random rows, so the result needs no seed.

#include "robust/mcd.h"

#include "base/distributions.h"
#include "base/hash.h"
#include "base/lists.h"
#include "linalg/decompose.h"
#include "robust/scales.h"

namespace ridgelab::robust {
namespace {

/// The mean and covariance of some rows.
struct Ellipsoid {
  Ellipsoid(const Matrix& x, const Vector& counts, const std::vector<Index>& rows, const Run& run) {
    const Vector own = counts(rows);
    Matrix some = x(rows, Eigen::all);
    n = own.sum();
    center = own.transpose() * some / n;
    some = (own / (n - 1)).cwiseSqrt().asDiagonal() * (some.rowwise() - center);
    const Eigenpairs pairs = right_singular(triangular_factor(some), run);
    // The floor lets a few rows stand out from an exact dependence of the rest.
    const Vector variances = pairs.values.cwiseMax(1e-18);
    log_det = variances.array().log().sum();
    whitening = pairs.vectors * variances.cwiseSqrt().cwiseInverse().asDiagonal();
  }

  /// The squared Mahalanobis distances.
  [[nodiscard]] Vector distances(const Matrix& x, const Run& run) const {
    return product(x.rowwise() - center, whitening, run).rowwise().squaredNorm();
  }

  double n, log_det;
  Eigen::RowVectorXd center;
  Matrix whitening;
};

std::vector<Index> rows_within(const Vector& distances, double limit) {
  std::vector<Index> rows = indices_below(distances.size());
  std::erase_if(rows, [&](Index i) { return !(distances[i] <= limit); });
  return rows;
}

/// The (n + q + 1) / 2 nearest observations, which give the highest breakdown point.
std::vector<Index> nearest_half(const Vector& distances, const Vector& counts, Index columns) {
  const double half = std::floor((counts.sum() + static_cast<double>(columns) + 1) / 2);
  return rows_within(distances, order_statistic(distances, counts, half));
}

/// Along the principal axes of the `bounded` rows, each with its own median and MAD.
Vector distances_along(const Matrix& bounded, const Matrix& x, const Vector& counts,
                       const Run& run) {
  const Matrix shape = gram(counts.cwiseSqrt().asDiagonal() * bounded, run);
  Matrix scores = product(x, symmetric_eigen(shape, run).vectors, run);
  for (auto column : scores.colwise()) {
    column.array() -= median(column, counts);
    column /= std::max(mad_scale(column, counts), 1e-9);
  }
  return scores.rowwise().squaredNorm();
}

Ellipsoid concentrated(Vector distances, const Matrix& x, const Vector& counts, const Run& run) {
  constexpr int most_steps = 100;
  std::vector<Index> half = nearest_half(distances, counts, x.cols());
  for (int count = 1;; ++count) {
    Ellipsoid found(x, counts, half, run);
    distances = found.distances(x, run);
    std::vector<Index> next = nearest_half(distances, counts, x.cols());
    if (next == half || count == most_steps) return found;
    half = std::move(next);
  }
}

Ellipsoid tightest_half(const Matrix& x, const Vector& counts, const Run& run) {
  const Vector lengths = x.rowwise().norm();
  const Vector central = (lengths.array() <= median(lengths, counts)).cast<double>();
  Ellipsoid best = concentrated(lengths, x, counts, run);
  // Squashed cells, spatial signs, and the rows nearest to the medians.
  for (const Matrix& bounded :
       {Matrix(x.array().tanh()), Matrix(lengths.cwiseMax(1e-9).cwiseInverse().asDiagonal() * x),
        Matrix(central.asDiagonal() * x)}) {
    Ellipsoid found = concentrated(distances_along(bounded, x, counts, run), x, counts, run);
    if (found.log_det < best.log_det) best = std::move(found);
  }
  return best;
}

/// The squared distance from m rows that this share of new normal rows stay within.
double usual_distance(double share, double m, double q) {
  return q * (m + 1) * (m - 1) / (m * (m - q)) * f_quantile(share, q, m - q);
}

}  // namespace

std::vector<Index> mcd_inliers(const Matrix& x, const Vector& counts, const Run& run) {
  constexpr double usual = 0.975;
  const auto q = static_cast<double>(x.cols());
  // Of large data, a scattered sample finds the half.
  const auto enough = static_cast<std::uint64_t>(std::max<Index>(3000, 20 * x.cols()));
  std::vector<Index> sampled = indices_below(x.rows());
  std::erase_if(sampled, [&](Index i) { return Hash(i).value() % x.rows() >= enough; });
  const Ellipsoid half = tightest_half(x(sampled, Eigen::all), counts(sampled), run);

  // A half spreads less than the whole, by a factor that the median distance shows.
  const Vector raw = half.distances(x, run);
  const double inflation = median(raw, counts) / chi_squared_quantile(0.5, q);
  const Ellipsoid most(
      x, counts, rows_within(raw, std::max(inflation, 1.0) * usual_distance(usual, half.n, q)),
      run);
  return rows_within(most.distances(x, run), usual_distance(usual, most.n, q));
}

}  // namespace ridgelab::robust
