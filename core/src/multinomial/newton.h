#pragma once

#include <map>
#include <optional>

#include "multinomial/likelihood.h"

namespace ridgelab::multinomial {

/// The relative error that leaves a reported fit nine digits or so.
inline constexpr double kTight = 1e-10;

/// The maximum of the likelihood over the columns that `start` has. There is none if they separate
/// some class from another.
std::optional<Point> maximum_likelihood(const Likelihood& likelihood, Matrix start);

/// Penalised fits to one set of rows, each starting from those at the nearest values of k.
class Path {
 public:
  /// `start` is the fit at an infinite k, or near it.
  Path(const Likelihood& likelihood, const Matrix& start);

  [[nodiscard]] const Likelihood& likelihood() const { return likelihood_; }
  /// The minimum of deviance + k sum |b_c|^2 for a positive k, if Newton's method finds it. With an
  /// infinite k, it has only the unpenalised columns.
  std::optional<Point> fit(double k, double tolerance);

 private:
  [[nodiscard]] Matrix start_for(double log_k) const;

  const Likelihood& likelihood_;
  Matrix start_;
  /// By log k.
  std::map<double, Matrix> fits_;
};

/// Theta with columns of zeros for those that it lacks.
Matrix widened(const Matrix& theta, Index columns);

}  // namespace ridgelab::multinomial
