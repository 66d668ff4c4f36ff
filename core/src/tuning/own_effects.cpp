#include "tuning/own_effects.h"

#include "linalg/decompose.h"
#include "solver/step_policy.h"
#include "spectrum/tall.h"

namespace ridgelab {
namespace {

/// The least-squares solution of A x = B, leaving at 0 what A does not determine.
Matrix solve_where_determined(const Matrix& a, const Matrix& b) {
  const Eigenpairs pairs = right_singular(a);
  const Vector inverse =
      (pairs.values.array() > 1e-18 * pairs.values[0]).select(pairs.values.cwiseInverse(), 0);
  const Matrix along = product(product(a, pairs.vectors).transpose(), b);
  return product(pairs.vectors, inverse.asDiagonal() * along);
}

/// Newton's method on these rows, along the given directions alone. Where the likelihood has no
/// maximum, as for a unit with no events, the deviance still settles.
Vector refit_along(const Matrix& directions, const Design& rows, Vector at, const Run& run) {
  constexpr int most_steps = 40;
  const Index size = at.size();
  double least = kInfinity;
  Vector step = Vector::Zero(size);
  for (int pass = 0; pass < most_steps; ++pass) {
    const Summary here = summarize_working(rows, at + step, step, run);
    if (!(here.statistics.deviance <= least)) {
      step *= step_policy::shortening(std::max(here.statistics.gain, here.statistics.loss));
      continue;
    }
    at += step;
    if (std::exchange(least, here.statistics.deviance) - here.statistics.deviance <
        1e-9 * (1 + least))
      break;
    step = directions * solve_where_determined(product(here.root.leftCols(size), directions),
                                               here.root.col(size));
  }
  return at;
}

}  // namespace

Matrix with_own_effects(Matrix coefficients, const Decomposer& training, const Design& held_out,
                        const Matrix& root, const Run& run) {
  const Matrix& open = training.undetermined();
  if (open.cols() == 0 || held_out.count() == 0) return coefficients;
  if (!held_out.layout().linear()) {
    for (auto column : coefficients.colwise()) {
      if (!column.hasNaN()) column = refit_along(open, held_out, column, run);
    }
    return coefficients;
  }
  const Matrix rows = root.size() > 0 ? root : summarize(held_out.weighted_blocks(), run);
  const auto x = rows.leftCols(coefficients.rows());
  const Matrix residuals = (-product(x, coefficients)).colwise() + rows.col(x.cols());
  return coefficients + product(open, solve_where_determined(product(x, open), residuals));
}

}  // namespace ridgelab
