#pragma once

// Solves Q' psi(r / s) = 0, with the scale s taken anew from the residuals r at each step.
//
// A step is C^-1 Q' W r, for the weights W = psi(u) / u. With the curvature C = Q'WQ this is
// iteratively reweighted least squares, which always lowers the loss but converges slowly. Near the
// solution C is Newton's Q' diag(psi') Q. Either is kept for as long as the steps shrink fast, so
// most steps cost two products with a vector and no cross-products.

#include "linalg/decompose.h"
#include "robust/regression.h"
#include "robust/scales.h"

namespace ridgelab::robust {

/// Coefficients of Q, with their residuals and scale.
struct Point {
  Vector coefficients, residuals;
  double scale = 0;
  bool converged = false;
};

/// The eigenpairs of S' diag(psi' / w) S, where S holds orthonormal scores under the weights w.
/// `shortfall` is an A for which A'A = S' diag(1 - psi' / w) S.
inline Eigenpairs relative_curvature(const Matrix& shortfall, const Run& run) {
  const Index size = shortfall.cols();
  return symmetric_eigen(Matrix::Identity(size, size) - gram(shortfall, run), run);
}

/// `rescale(residuals, scale)` gives the next scale.
template <class Loss, class Rescale>
class Descent {
 public:
  Descent(const Regression& rows, Loss loss, Rescale rescale, Point start)
      : rows_(rows), loss_(loss), rescale_(std::move(rescale)), at_(std::move(start)) {}

  /// Begins with the curvature that the rows would have if psi' were the same in all of them.
  Descent& assume_even_curvature() {
    const double mean =
        rows_.counts().dot(each([&](double u) { return loss_.slope(u); })) / rows_.design().n();
    whitening_ = Matrix::Identity(rows_.rank(), rows_.rank()) / std::sqrt(std::max(mean, 0.5));
    return *this;
  }

  /// Ends when a step would move the fitted values by less than this share of the scale.
  Point run(double tolerance, int most_steps = 2000) {
    constexpr double near = 0.03;
    constexpr double fast = 0.3;
    double last = kInfinity;
    at_.converged = false;
    for (int count = 0; count < most_steps; ++count) {
      const bool reweighted = whitening_.size() == 0;
      if (reweighted && !find_curvature(last < near && count >= newton_from_)) continue;
      const Vector psi = each([&](double u) { return loss_.weight(u) * u; });
      const Vector whitened = whitening_.transpose() * rows_.score(psi);
      const double size = whitened.norm() / std::sqrt(rows_.design().n());
      at_.converged = size < tolerance && std::abs(drift_) < 100 * tolerance;
      if (at_.converged) break;
      if (!take(at_.scale * (whitening_ * whitened), size > 1, reweighted && !newton_)) {
        whitening_ = {};
        newton_from_ = count + 4;
        continue;
      }
      // The last curvature will not do if it is slow, or if it has not been tried near enough.
      const bool slow = size > fast * last && (size > near || !newton_ || !reweighted);
      if (slow || (reweighted && size > near)) whitening_ = {};
      last = size;
    }
    return std::move(at_);
  }

 private:
  /// A function of each residual over the scale.
  [[nodiscard]] Vector each(auto function) const {
    return (at_.residuals * (1 / at_.scale)).unaryExpr(function);
  }

  /// False if it had to move the fit instead.
  bool find_curvature(bool try_newton) {
    constexpr double lost = 1e-24;
    constexpr double flat = 0.02;
    const Eigenpairs pairs =
        right_singular(rows_.root(each([&](double u) { return loss_.weight(u); })), rows_.run());
    const Index kept = (pairs.values.array() > lost * pairs.values[0]).count();
    if (kept < rows_.rank() && rescues_++ < rows_.rank()) {
      rescue(pairs.vectors.rightCols(1));
      return false;
    }
    whitening_ = pairs.vectors.leftCols(kept) *
                 pairs.values.head(kept).cwiseSqrt().cwiseInverse().asDiagonal();
    newton_ = false;
    if (!try_newton) return true;
    const Matrix shortfall =
        rows_.root(each([&](double u) { return std::max(loss_.weight(u) - loss_.slope(u), 0.0); }));
    const Eigenpairs own = relative_curvature(product(shortfall, whitening_), rows_.run());
    newton_ = own.values.minCoeff() > flat;
    if (newton_)
      whitening_ =
          product(whitening_, own.vectors * own.values.array().rsqrt().matrix().asDiagonal());
    return true;
  }

  /// Every row that bears on this direction has been rejected, as all those of a rare level may be.
  /// Moving along it to pass through the middle one lowers the loss.
  void rescue(const Vector& direction) {
    const Vector change = rows_.fitted(direction);
    const double largest = change.cwiseAbs().maxCoeff();
    std::vector<double> lengths;
    for (Index i = 0; i < change.size(); ++i) {
      if (std::abs(change[i]) >= largest / 2) lengths.push_back(at_.residuals[i] / change[i]);
    }
    const auto middle = lengths.begin() + std::ssize(lengths) / 2;
    std::ranges::nth_element(lengths, middle);
    at_.coefficients += *middle * direction;
    at_.residuals = rows_.residuals(at_.coefficients);
  }

  /// Declines a step that raises the loss, unless it is `certain` not to. After a short step the
  /// residuals are updated and not found afresh, so that their rounding errors stay as they are.
  bool take(const Vector& step, bool is_long, bool certain) {
    Vector residuals = is_long ? rows_.residuals(at_.coefficients + step)
                               : Vector(at_.residuals - rows_.fitted(step));
    if (!certain && !(total_loss(residuals) <= (1 + 1e-13) * total_loss(at_.residuals)))
      return false;
    at_.coefficients += step;
    at_.residuals = std::move(residuals);
    // A median can make the scale swing to and fro for ever, which shorter moves put an end to.
    const double drift = std::log(rescale_(at_.residuals, at_.scale) / at_.scale);
    if (drift * drift_ < 0 && std::abs(drift) > 0.8 * std::abs(drift_))
      damping_ = std::max(damping_ / 2, 1.0 / 16);
    at_.scale *= std::exp(damping_ * drift);
    drift_ = drift;
    return true;
  }

  [[nodiscard]] double total_loss(const Vector& residuals) const {
    const double inverse = 1 / at_.scale;
    return rows_.counts().dot(
        residuals.unaryExpr([&](double r) { return loss_.rho(r * inverse); }));
  }

  const Regression& rows_;
  Loss loss_;
  Rescale rescale_;
  Point at_;
  /// The M for which M M' is the inverse of the curvature; empty if that is to be found anew.
  Matrix whitening_;
  bool newton_ = false;
  int newton_from_ = 0;
  Index rescues_ = 0;
  /// The last change that the log of the scale called for, and the share of it that is made.
  double drift_ = 0;
  double damping_ = 1;
};

}  // namespace ridgelab::robust
