#include "diagnose/collinearity.h"

#include "base/lists.h"
#include "linalg/decompose.h"

namespace ridgelab {
namespace {

/// An entry of a null vector above this is not rounding error.
constexpr double kInvolved = 1e-7;

/// Wide data with more columns gets no table of correlations, which would be far larger than the
/// data.
constexpr Index kMostCorrelatedWhenWide = 500;

/// Without proportions, and with one row for any exact dependences.
Conditioning condition_indices(const Vector& eigenvalues, Index size) {
  Conditioning found{Vector::Zero(size)};
  found.eigenvalues.head(eigenvalues.size()) = eigenvalues;
  found.indices = (found.eigenvalues[0] / found.eigenvalues.array()).sqrt();
  return found;
}

/// The variance of slope j is in proportion to the sum over components of q_ij^2 / lambda_i.
Conditioning conditioning(const Eigenpairs& pairs, Index rank) {
  const Index size = pairs.values.size();
  Conditioning found = condition_indices(pairs.values.head(rank), size);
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

/// The coordinates of uncentred columns of unit length: along the constant, and then as before.
Matrix with_means(const MatrixView& coordinates, const Vector& means) {
  Matrix all(coordinates.rows(), coordinates.cols() + 1);
  all << means, coordinates;
  all.array().colwise() *= all.rowwise().norm().cwiseMax(1e-300).cwiseInverse().eval().array();
  return all;
}

/// Wide data has no variance proportions, which would all be due to its exact dependences. So the
/// eigenvalues are enough, and those of A A' are those of A'A.
Conditioning uncentered_when_wide(const Matrix& coordinates, const Vector& means, const Run& run) {
  constexpr Index at_once = 2048;
  Matrix cross = Matrix::Zero(coordinates.cols() + 1, coordinates.cols() + 1);
  cross(0, 0) = 1;
  for (Index first = 0; first < coordinates.rows(); first += at_once) {
    const Index count = std::min(at_once, coordinates.rows() - first);
    cross +=
        gram(with_means(coordinates.middleRows(first, count), means.segment(first, count)), run);
  }
  return condition_indices(symmetric_eigen(cross, run).values.cwiseMax(0), cross.rows() + 1);
}

double log_determinant_of_gram(const Matrix& a) {
  return 2 * triangular_factor(a).diagonal().array().abs().log().sum();
}

}  // namespace

Collinearity::Collinearity(const Dataset& dataset, const Decomposer& decomposer,
                           const Spectrum& spectrum) {
  const Layout& layout = decomposer.layout();
  const Scaling& scaling = decomposer.scaling();
  names = picked(dataset.model().coefficient_names(), scaling.active);
  terms = picked(layout.terms, scaling.active);
  const Index p = scaling.size();
  const Index rank = spectrum.rank();

  const Run& run = decomposer.run();
  const bool wide = spectrum.dual.size() > 0;

  // Row j of Q sqrt(lambda) is centred column j in an orthonormal basis, which will do for the
  // data.
  Matrix coordinates = decomposer.directions(spectrum);
  coordinates.array().rowwise() *= spectrum.lambda.cwiseSqrt().transpose().array();
  const Vector lengths = coordinates.rowwise().norm();
  const Vector inverse = (lengths.array() > 0).select(lengths.cwiseInverse(), 0);
  coordinates.array().colwise() *= inverse.array();
  if (!wide || p <= kMostCorrelatedWhenWide) correlations = gram(coordinates.transpose(), run);

  if (layout.intercept) {
    const Eigen::Map<const Vector> shift(layout.shift.data(), layout.size());
    const Vector means = std::abs(spectrum.free_root(0, 0)) *
                         inverse.cwiseProduct(spectrum.partial.row(0).transpose() +
                                              shift(scaling.active).cwiseQuotient(scaling.scales));
    uncentered = wide ? uncentered_when_wide(coordinates, means, run)
                      : conditioning(right_singular(stacked(Eigen::RowVectorXd::Unit(rank + 1, 0),
                                                            with_means(coordinates, means))
                                                        .transpose(),
                                                    run),
                                     rank + 1);
  }

  // Unless the columns are a GLM's or a factor's, the spectrum is already that of the correlations.
  const bool unit = lengths.isOnes(1e-9);
  Eigenpairs pairs{spectrum.lambda};
  if (wide) {
    if (!unit) pairs = right_singular(coordinates, run);
    inverse_root = unit ? std::move(coordinates) : product(coordinates, pairs.vectors, run);
    inverse_root.array().rowwise() *= pairs.values.cwiseInverse().transpose().array();
    centered = condition_indices(pairs.values, rank + 1);
    // A column is in no dependence if its row of Q has length 1.
    Vector inside = Vector::Zero(p);
    for (Index i = 0; i < rank; ++i) inside += pairs.values[i] * inverse_root.col(i).cwiseAbs2();
    dependent = inside.array() < 1 - kInvolved;
  } else {
    if (unit) {
      pairs = {stacked(spectrum.lambda, Vector::Zero(p - rank)), Matrix(p, p)};
      pairs.vectors << spectrum.vectors, spectrum.null;
    } else {
      pairs = right_singular(coordinates.transpose(), run);
    }
    centered = conditioning(pairs, rank);
    inverse_root = pairs.vectors.leftCols(rank) *
                   pairs.values.head(rank).cwiseSqrt().cwiseInverse().asDiagonal();
    dependent = pairs.vectors.rightCols(p - rank).rowwise().norm().array() > kInvolved;
  }
  if (!layout.intercept) uncentered = centered;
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
