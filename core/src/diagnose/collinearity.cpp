#include "diagnose/collinearity.h"

#include "linalg/decompose.h"

namespace ridgelab {
namespace {

/// An entry of a null vector above this is not rounding error.
constexpr double kInvolved = 1e-7;

/// Wide data with more columns gets no table of correlations, which would be far larger than the
/// data.
constexpr Index kMostCorrelatedWhenWide = 500;

Conditioning conditioning(const Eigenpairs& pairs, Index rank) {
  // Wide data has one row for all its exact dependences, and no proportions, which are all theirs.
  const Index size = std::max(pairs.values.size(), std::min(rank + 1, pairs.vectors.rows()));
  Conditioning found{Vector::Zero(size)};
  found.eigenvalues.head(rank) = pairs.values.head(rank);
  found.indices = (found.eigenvalues[0] / found.eigenvalues.array()).sqrt();
  if (pairs.vectors.cols() < pairs.vectors.rows()) return found;
  found.proportions = pairs.vectors.transpose().cwiseAbs2();
  found.proportions.topRows(rank).array().colwise() /= pairs.values.head(rank).array();
  for (auto shares : found.proportions.colwise()) {
    // An infinite variance is all due to the exact dependences.
    const bool exact = shares.tail(size - rank).sum() > kInvolved * kInvolved;
    (exact ? shares.head(rank) : shares.tail(size - rank)).setZero();
    shares /= shares.sum();
  }
  return found;
}

/// Those of A'A. With more columns than rows, only as many as the rows, by way of A A'.
Eigenpairs leading_pairs(const Matrix& a, bool wide, const Run& run) {
  if (!wide) return right_singular(a, run);
  Eigenpairs pairs = right_singular(a.transpose(), run);
  pairs.vectors = product(a.transpose(), pairs.vectors, run);
  pairs.vectors.colwise().normalize();
  return pairs;
}

double log_determinant_of_gram(const Matrix& a) {
  return 2 * triangular_factor(a).diagonal().array().abs().log().sum();
}

}  // namespace

Collinearity::Collinearity(const Dataset& dataset, const Decomposer& decomposer,
                           const Spectrum& spectrum) {
  const Layout& layout = decomposer.layout();
  const Scaling& scaling = decomposer.scaling();
  const std::vector<std::string> all_names = dataset.model().coefficient_names();
  for (const Index j : scaling.active) {
    names.push_back(all_names[j]);
    terms.push_back(layout.terms[j]);
  }
  const Index p = scaling.size();
  const Index rank = spectrum.rank();

  // Any matrix with the cross-products of the centred columns will do for the data.
  const bool wide = spectrum.dual.size() > 0;
  const Matrix directions = decomposer.directions(spectrum);
  Matrix root = spectrum.lambda.cwiseSqrt().asDiagonal() * directions.transpose();
  const Vector lengths = root.colwise().norm();
  const Vector inverse = (lengths.array() > 0).select(lengths.cwiseInverse(), 0);
  root *= inverse.asDiagonal();
  if (!wide || p <= kMostCorrelatedWhenWide) correlations = gram(root, decomposer.run());
  const Index count = wide ? rank : p;
  Eigenpairs pairs{Vector::Zero(count), Matrix(p, count)};
  if (lengths.isOnes(1e-9)) {
    pairs.values.head(rank) = spectrum.lambda;
    pairs.vectors.leftCols(rank) = directions;
    if (!wide) pairs.vectors.rightCols(p - rank) = spectrum.null;
  } else {
    pairs = leading_pairs(root, wide, decomposer.run());
  }
  centered = conditioning(pairs, rank);
  inverse_root = pairs.vectors.leftCols(rank) *
                 pairs.values.head(rank).cwiseSqrt().cwiseInverse().asDiagonal();
  if (wide)
    dependent = pairs.vectors.rowwise().squaredNorm().array() < 1 - kInvolved;
  else
    dependent = pairs.vectors.rightCols(p - rank).rowwise().norm().array() > kInvolved;
  if (!layout.intercept) {
    uncentered = centered;
    return;
  }

  const Eigen::Map<const Vector> shift(layout.shift.data(), layout.size());
  const Vector means =
      spectrum.partial.row(0).transpose() + shift(scaling.active).cwiseQuotient(scaling.scales);
  Matrix with_means = Matrix::Zero(rank + 1, p + 1);
  with_means.row(0) << 1,
      std::abs(spectrum.free_root(0, 0)) * means.cwiseProduct(inverse).transpose();
  with_means.bottomRightCorner(rank, p) = root;
  for (auto column : with_means.colwise()) column.normalize();
  uncentered = conditioning(leading_pairs(with_means, wide, decomposer.run()), rank + 1);
}

double Collinearity::inflation(const std::vector<Index>& columns) const {
  if (columns.empty()) return kNaN;
  if (dependent(columns).any()) return kInfinity;
  if (columns.size() == 1) return inverse_root.row(columns[0]).squaredNorm();
  const Matrix own = inverse_root(columns, Eigen::all).transpose();
  const Matrix root = centered.eigenvalues.head(own.rows()).asDiagonal() * own;
  return std::exp(log_determinant_of_gram(root) + log_determinant_of_gram(own));
}

std::vector<Index> Collinearity::columns_of(std::size_t term) const {
  const auto [first, last] = std::equal_range(terms.begin(), terms.end(), static_cast<int>(term));
  std::vector<Index> columns;
  for (auto at = first; at != last; ++at) columns.push_back(at - terms.begin());
  return columns;
}

}  // namespace ridgelab
