#include "linalg/decompose.h"
#include "solver/solve.h"

namespace ridgelab {
namespace {

/// With X the weighted [1 X], r the weighted residual at the point b, and K the diagonal matrix
/// that has k s^2 for a penalised column of scale s, the step d solves (X'X + K) d = X'r - K b.
std::optional<Vector> solve_primal(const Decomposer& decomposer, Matrix cross, const Vector& at,
                                   const Penalty& penalty) {
  const Index size = at.size();
  const Scaling& scaling = decomposer.scaling();
  Vector weights = Vector::Zero(size);
  weights(scaling.active) = penalty.k * scaling.scales.cwiseAbs2();
  cross.diagonal().head(size) += weights;
  // A constant column keeps its coefficient of 0.
  for (Index j = decomposer.layout().free; j < size; ++j) {
    if (std::ranges::binary_search(scaling.active, j)) continue;
    if (at[j] != 0) return {};
    cross.row(j) = cross.col(j) = Vector::Unit(size + 1, j);
  }
  const std::optional<Matrix> r =
      accurate_cholesky(cross.topLeftCorner(size, size), decomposer.run());
  if (!r || !(r->diagonal().array() > 0).all()) return {};
  const Vector descent = cross.col(size).head(size) - weights.cwiseProduct(at);
  return at + solve_upper(*r, solve_upper_transposed(*r, descent));
}

/// With F the unpenalised columns, z the response and all of them weighted, the slopes are Z'u,
/// where (Z Z' + k I) u + F c = z and F'u = 0 (Saunders, Gammerman and Vovk 1998). So c is the
/// generalised least-squares fit of z on F, for errors of covariance Z Z' + k I.
std::optional<Vector> solve_dual(const Decomposer& decomposer, DualForm form,
                                 const Penalty& penalty) {
  form.kernel.diagonal().array() += penalty.k;
  const std::optional<Matrix> r = accurate_cholesky(form.kernel, decomposer.run());
  if (!r) return {};
  const Index free = decomposer.layout().free;
  const Matrix both = solve_upper_transposed(*r, form.columns);
  const Matrix fit = triangular_factor(both);
  Vector found = Vector::Zero(decomposer.layout().size());
  found.head(free) = solve_upper(fit.topLeftCorner(free, free), fit.col(free).head(free));
  const Vector u = solve_upper(*r, both.col(free) - both.leftCols(free) * found.head(free));
  found(decomposer.scaling().active) = form.slopes(u).cwiseQuotient(decomposer.scaling().scales);
  return found;
}

}  // namespace

std::optional<Vector> solve_by_cholesky(const Decomposer& decomposer, const Quadratic& quadratic,
                                        const Penalty& penalty) {
  // Only a spectrum tells variation from rounding in a column whose mean dwarfs its spread.
  constexpr double most_mean = 1e6;
  const Scaling& scaling = decomposer.scaling();
  const Vector raw = scaling.raw_lengths(decomposer.design().total_weight());
  const Vector centered = scaling.lengths(scaling.active).cwiseQuotient(scaling.scales);
  if (penalty.restrictions != nullptr || (raw.array() > most_mean * centered.array()).any())
    return {};
  if (Matrix cross = quadratic.cross_products(); cross.size() > 0) {
    const Vector origin = Vector::Zero(cross.rows() - 1);
    return solve_primal(decomposer, std::move(cross),
                        quadratic.at.size() > 0 ? quadratic.at : origin, penalty);
  }
  std::optional<DualForm> form = penalty.k > 0 ? quadratic.dual_form() : std::nullopt;
  return form ? solve_dual(decomposer, std::move(*form), penalty) : std::nullopt;
}

}  // namespace ridgelab
