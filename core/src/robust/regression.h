#pragma once

#include "spectrum/spectrum.h"

namespace ridgelab::robust {

/// The triangular factor of a design's [1 X], with each row's weight times its factor.
Matrix reweighted_root(const Design& design, const Vector& factors, const Run& run);

/// A linear model's rows as an M-estimate sees them. Each is multiplied by the root of its
/// precision, and the columns are an orthonormal basis Q for [1 X], so that neither collinearity
/// nor an exact dependence matters. Coefficients are those of Q.
class Regression {
 public:
  /// The data must be tall.
  explicit Regression(const Decomposer& decomposer);

  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] const Run& run() const { return run_; }
  [[nodiscard]] Index rank() const { return basis_.cols(); }
  [[nodiscard]] double df() const { return design_.n() - static_cast<double>(rank()); }
  /// How many observations each row stands for.
  [[nodiscard]] const Vector& counts() const { return counts_; }
  [[nodiscard]] const Vector& least_squares() const { return least_squares_; }
  /// A scale of this size is rounding error.
  [[nodiscard]] double least_scale() const { return least_scale_; }

  /// y - Q b, and Q b.
  [[nodiscard]] Vector residuals(const Vector& b) const { return combined(-b, 1); }
  [[nodiscard]] Vector fitted(const Vector& b) const { return combined(b, 0); }
  /// Some consecutive rows during a sweep.
  struct Stretch {
    Index block, first, count;
    const double* values;
    /// Where to write these rows of two vectors.
    double *u, *v;
  };
  /// One pass that shows `visit` the values of Q b + `of_y` y, and returns Q'u and Q'v, over the
  /// observations, as two columns. `visit` is called on several threads.
  [[nodiscard]] Matrix sweep(const Vector& b, double of_y,
                             const std::function<void(const Stretch&)>& visit) const;
  [[nodiscard]] Index blocks() const { return blocks_.blocks; }
  /// An A for which A'A = Q' diag(weights) Q, over the observations.
  [[nodiscard]] Matrix root(const Vector& weights) const;
  /// Each row's share of the rank.
  [[nodiscard]] Vector leverages() const;

  /// Some rows of [Q y], and a bound on the size of the terms that each row of Q is a sum of.
  [[nodiscard]] std::pair<Matrix, Vector> rows_at(std::span<const Index> positions) const;

 private:
  [[nodiscard]] Vector combined(const Vector& b, double of_y) const;

  const Design& design_;
  const Run& run_;
  /// Q is [1 X] times this.
  Matrix basis_;
  Vector counts_, root_precisions_, least_squares_;
  /// [1 X y] with no weights, and with every column written out.
  BlockSource blocks_;
  double least_scale_ = 0;
};

}  // namespace ridgelab::robust
