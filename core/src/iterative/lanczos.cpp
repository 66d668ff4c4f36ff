#include "iterative/lanczos.h"

#include "base/hash.h"
#include "linalg/decompose.h"

namespace ridgelab {

Lanczos::Lanczos(const MatrixFree& rows, const MatrixFree::Step& problem)
    : rows_(rows),
      root_weights_(problem.weights.cwiseSqrt()),
      multipliers_(Vector::Zero(rows.layout().size())),
      current_(kRuns, root_weights_.size()),
      previous_(Vectors::Zero(kRuns, root_weights_.size())) {
  multipliers_(std::span(rows.scaling().active)) = rows.scaling().scales.cwiseAbs2().cwiseInverse();
  const Matrix free = root_weights_.asDiagonal() * rows.free_columns();
  if (free.cols() > 0) {
    const Matrix root = triangular_factor(free);
    free_basis_ = product(free, solve_upper(root, Matrix::Identity(free.cols(), free.cols())));
    log_det_free_ = 2 * root.diagonal().array().abs().log().sum();
  }
  for (Index i = 0; i < current_.cols(); ++i) {
    const std::uint64_t bits = Hash(i).value();
    current_(0, i) = root_weights_[i] * problem.response[i];
    for (int probe = 1; probe < kRuns; ++probe)
      current_(probe, i) = (bits >> probe & 1) == 0 ? 1 : -1;
  }
  partial_out(current_);
  start_lengths_ = normalize(current_, EachRun::Zero());
}

void Lanczos::partial_out(Vectors& vectors) const {
  for (const auto column : free_basis_.colwise()) {
    const Eigen::Vector<double, kRuns> along = vectors * column;
    vectors.noalias() -= along * column.transpose();
  }
}

Lanczos::EachRun Lanczos::normalize(Vectors& vectors, const EachRun& negligible) {
  Eigen::Vector<double, kRuns> squares = Eigen::Vector<double, kRuns>::Zero();
  for (const auto column : vectors.colwise()) squares += column.cwiseAbs2();
  const EachRun lengths = squares.array().sqrt();
  const EachRun inverse = (lengths > negligible).select(lengths.inverse(), 0);
  vectors = inverse.matrix().asDiagonal() * vectors;
  return (lengths > negligible).select(lengths, 0);
}

/// With q the current vector, A q = beta_before q_before + alpha q + beta q_next.
void Lanczos::advance(int steps) {
  const SparseProducts& x = rows_.products();
  for (int step = 0; step < steps; ++step) {
    const Vectors slopes =
        x.transposed_times<kRuns>(current_ * root_weights_.asDiagonal(), rows_.run());
    Vectors next = x.times<kRuns>(slopes * multipliers_.asDiagonal(), rows_.run());
    const EachRun before = off_diagonal_.empty() ? EachRun::Zero() : off_diagonal_.back();
    EachRun alpha = EachRun::Zero();
    for (Index i = 0; i < next.cols(); ++i) {
      next.col(i) = root_weights_[i] * next.col(i).array() - before * previous_.col(i).array();
      alpha += next.col(i).array() * current_.col(i).array();
    }
    next -= alpha.matrix().asDiagonal() * current_;
    partial_out(next);
    diagonal_.push_back(alpha);
    off_diagonal_.push_back(normalize(next, 1e-12 * (alpha + before)));
    previous_ = std::exchange(current_, std::move(next));
  }
}

/// The nodes are the eigenvalues of T, and the weights the squared first entries of its vectors.
SpectralSums::Rule Lanczos::rule(int run) const {
  Matrix t = Matrix::Zero(steps(), steps());
  for (Index i = 0; i < steps(); ++i) {
    t(i, i) = diagonal_[i][run];
    if (i > 0) t(i, i - 1) = t(i - 1, i) = off_diagonal_[i - 1][run];
  }
  const Eigenpairs pairs = symmetric_eigen(t);
  return {pairs.values.cwiseMax(0),
          (start_lengths_[run] * pairs.vectors.row(0).transpose()).cwiseAbs2()};
}

SpectralSums Lanczos::sums() const {
  SpectralSums found{rule(0),
                     {Eigen::ArrayXd(kProbes * steps()), Eigen::ArrayXd(kProbes * steps())}};
  for (int probe = 0; probe < kProbes; ++probe) {
    const SpectralSums::Rule own = rule(1 + probe);
    found.trace.nodes.segment(probe * steps(), steps()) = own.nodes;
    found.trace.weights.segment(probe * steps(), steps()) = own.weights / kProbes;
  }
  return found;
}

/// It is the product of beta / d over the steps, for the pivots d of T + k I.
double Lanczos::residual(double k) const {
  EachRun left = EachRun::Ones();
  EachRun eliminated = EachRun::Zero();
  for (Index i = 0; i < steps(); ++i) {
    const EachRun ratio = off_diagonal_[i] / (diagonal_[i] + k - eliminated);
    eliminated = ratio * off_diagonal_[i];
    left *= ratio.abs();
  }
  return left.maxCoeff();
}

}  // namespace ridgelab
