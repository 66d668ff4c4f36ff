#include "responses/filter_basis.h"

#include <cmath>

namespace ridgelab {
namespace {

/// Gram and Schmidt's method on a grid of k, taking next the filter with the greatest relative
/// error.
Matrix basis_of_band(const Vector& lambda) {
  constexpr double tolerance = 4e-10;
  // This far from the eigenvalues, in log units, a filter has all but reached its limiting shape.
  constexpr double margin = 14;
  constexpr double step = 0.25;
  const double low = std::log(lambda.minCoeff()) - margin;
  const double high = std::log(lambda.maxCoeff()) + margin;
  Eigen::ArrayXXd exact(lambda.size(), static_cast<Index>((high - low) / step) + 1);
  for (Index at = 0; at < exact.cols(); ++at)
    exact.col(at) = 1 / (1 + lambda.array() * std::exp(-low - step * static_cast<double>(at)));

  Matrix left = exact;
  Matrix basis(lambda.size(), 0);
  Vector next = Vector::Ones(lambda.size());
  for (double error = 1; error > tolerance && basis.cols() < lambda.size();) {
    for (int twice = 0; twice < 2; ++twice) next -= basis * (basis.transpose() * next);
    next.normalize();
    basis.conservativeResize(Eigen::NoChange, basis.cols() + 1);
    basis.rightCols(1) = next;
    for (auto filter : left.colwise()) filter -= filter.dot(next) * next;
    Index worst = 0;
    error = (left.array() / exact).abs().colwise().maxCoeff().maxCoeff(&worst);
    next = left.col(worst);
  }
  return basis;
}

}  // namespace

FilterBasis basis_of_ridge_filters(const Vector& lambda, Index free) {
  // Narrower bands make the products with the scores cheaper, and each candidate dearer.
  constexpr double widest_ratio = 3;
  FilterBasis found;
  for (Index first = 0, end = 0; first < lambda.size(); first = end) {
    while (end < lambda.size() && widest_ratio * lambda[end] >= lambda[first]) ++end;
    const Matrix own = basis_of_band(lambda.segment(first, end - first));
    found.bands.push_back({free + first, free + end, found.size(), own.cols()});
    found.columns.conservativeResizeLike(
        Matrix::Zero(free + lambda.size(), found.size() + own.cols()));
    found.columns.rightCols(own.cols()).middleRows(free + first, own.rows()) = own;
  }
  return found;
}

}  // namespace ridgelab
