#include "inference/serial.h"

#include <cmath>

#include "base/distributions.h"

namespace ridgelab {
namespace {

/// Let A be the matrix for which x'A x is the sum of the squared differences of x. The statistic is
/// e'A e / e'e, and its moments depend on the scores S through S'A S and |A S|^2.
struct Differences {
  Vector residuals;  ///< Of one copy of each row.
  Matrix first;
  double second = 0;
};

Differences difference_scores(const BlockSource& scores, const Design& design) {
  const Index size = scores.cols - 1;
  Differences found{Vector(design.count()), Matrix::Zero(size, size)};
  Eigen::RowVectorXd last_row;
  Eigen::RowVectorXd last_step = Eigen::RowVectorXd::Zero(size);
  Panels block(scores.block_rows, scores.cols);
  for (Index index = 0; index < scores.blocks; ++index) {
    scores.read(index, block);
    Matrix rows = to_matrix(block);
    const Index first = index * scores.block_rows;
    Matrix steps(rows.rows(), size);
    for (Index i = 0; i < rows.rows(); ++i) {
      const double copies = design.copies(first + i);
      rows.row(i) /= std::sqrt(copies);
      if (first + i == 0) last_row = rows.row(0).head(size);
      steps.row(i) = rows.row(i).head(size) - last_row;
      found.second += (steps.row(i) - last_step).squaredNorm();
      last_row = rows.row(i).head(size);
      last_step = steps.row(i);
      if (copies <= 1) continue;
      // The step from one copy to the next is 0.
      found.second += last_step.squaredNorm();
      last_step.setZero();
    }
    found.residuals.segment(first, rows.rows()) = rows.col(size);
    found.first += gram(steps);
  }
  found.second += last_step.squaredNorm();
  return found;
}

/// The beta distribution on [0, 4] with the statistic's exact mean and variance under independent
/// normal errors (Durbin and Watson 1971). With M = I - S S', those follow from tr(M A) and
/// tr((M A)^2), where tr(A) = 2 (n - 1) and tr(A^2) = 2 (3 n - 4).
double durbin_watson_p(double statistic, const Differences& d, double n) {
  const double df = n - static_cast<double>(d.first.rows());
  const double trace = 2 * (n - 1) - d.first.trace();
  const double trace_of_square = 2 * (3 * n - 4) - 2 * d.second + d.first.squaredNorm();
  const double mean = trace / df;
  const double variance = 2 * (trace_of_square - trace * mean) / (df * (df + 2));
  const double size = mean * (4 - mean) / variance - 1;
  return beta_cdf(std::min(statistic / 4, 1.0), size * mean / 4, size * (1 - mean / 4));
}

/// The Dickey-Fuller test at the 1% level, on a centred series that is the residual of `series - 1`
/// regressors. The critical value is a smooth fit to MacKinnon's (2010) for a model with a
/// constant.
bool looks_stationary(const Vector& x, Index series) {
  const Index n = x.size() - 1;
  const Vector change = x.tail(n) - x.head(n);
  const double squares = x.head(n).squaredNorm();
  const double slope = change.dot(x.head(n)) / squares;
  const double variance = (change - slope * x.head(n)).squaredNorm() / static_cast<double>(n - 1);
  const auto others = static_cast<double>(series - 1);
  const double critical =
      std::sqrt(11.8 + 3.25 * others) + (6.5 + 4 * others) / static_cast<double>(n);
  return slope / std::sqrt(variance / squares) < -critical;
}

Vector centered(const Vector& x) { return x.array() - x.mean(); }

double autocorrelation(const Vector& x) {
  return x.head(x.size() - 1).dot(x.tail(x.size() - 1)) / x.squaredNorm();
}

}  // namespace

SerialCorrelation serial_correlation(const Decomposer& decomposer, const Spectrum& unbiased) {
  // A short series cannot prove its residuals stationary, so those with no hint of correlation
  // pass.
  constexpr double hint = 0.25;
  const Design& design = decomposer.design();
  const Index n = design.count();
  const BlockSource scores = decomposer.scores(unbiased);
  const Index size = scores.cols - 1;
  SerialCorrelation found;
  if (design.n() - static_cast<double>(size) < 3) return found;
  const Differences differences = difference_scores(scores, design);
  const Vector& residuals = differences.residuals;
  const Vector copies = Vector::NullaryExpr(n, [&](Index i) { return design.copies(i); });
  const double rss = copies.dot(residuals.cwiseAbs2());
  if (std::sqrt(rss) <= 1e-10 * decomposer.scaling().lengths[design.layout().size()]) return found;

  found.durbin_watson = (residuals.tail(n - 1) - residuals.head(n - 1)).squaredNorm() / rss;
  found.p_value = durbin_watson_p(found.durbin_watson, differences, design.n());
  const Vector y = centered(Vector::NullaryExpr(n, [&](Index i) { return design.y(i); }));
  found.persistence = autocorrelation(y);
  // A random walk's sample autocorrelation is about 1 - 5 / n, and seldom as low as this.
  const double persistent = std::clamp(1 - 10 / static_cast<double>(n), 0.25, 0.5);
  if (!(found.p_value < hint && found.persistence > persistent) || looks_stationary(y, 1) ||
      looks_stationary(residuals, size + (design.layout().intercept ? 0 : 1)))
    return found;
  const Buffer fitted = design.times(decomposer.least_squares(unbiased), decomposer.run());
  found.spurious = autocorrelation(centered(Vector::Map(fitted.data(), n))) > persistent;
  return found;
}

}  // namespace ridgelab
