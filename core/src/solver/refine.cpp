#include "solver/refine.h"

#include <cmath>

#include "simd/exact_score.h"

namespace ridgelab {
namespace {

struct Score {
  /// [1 X]'W r for the shifted columns.
  Vector gradient;
  double rss = 0;
};

/// Adds `high + low` to a double-double sum.
void accumulate(double& sum, double& error, double high, double low) {
  const double total = sum + high;
  const double part = total - sum;
  error += (sum - (total - part)) + (high - part) + low;
  sum = total;
}

Score exact_score(const Design& design, const Vector& coefficients, const Run& run) {
  const Layout& layout = design.layout();
  const Index size = layout.size();
  const Index width = padded(size + 1);
  Buffer x = to_buffer(-coefficients);
  x.resize(width);
  x[size] = 1;

  const Buffer no_shift(width);
  const Index at_once = std::min(padded(design.count()), Design::kMostBlockRows);
  BlockSource raw{size + 1, ceil_div(design.count(), at_once), at_once};
  raw.read = [&](Index block, Panels& rows) {
    simd::pack(layout.sources, no_shift.data(), design.rows_of(block, raw.block_rows), rows);
  };
  Matrix parts = Matrix::Zero(2 * width + 1, raw.blocks);
  for_each_block(raw, run, [&](Index block, const Panels& rows) {
    Buffer weights(padded(rows.rows()));
    for (Index i = 0; i < rows.rows(); ++i) weights[i] = design.weight(block * raw.block_rows + i);
    double* part = parts.col(block).data();
    part[2 * width] = simd::add_exact_score(rows, x.data(), weights.data(), part, part + width);
  });

  Vector high = Vector::Zero(size);
  Vector low = Vector::Zero(size);
  for (const auto part : parts.colwise()) {
    for (Index j = 0; j < size; ++j) accumulate(high[j], low[j], part[j], part[width + j]);
  }
  for (Index j = 1; layout.intercept && j < size; ++j) {
    const double taken = -layout.shift[j] * high[0];
    accumulate(high[j], low[j], taken,
               std::fma(-layout.shift[j], high[0], -taken) - layout.shift[j] * low[0]);
  }
  return {high + low, parts.row(2 * width).sum()};
}

}  // namespace

Refined refine_least_squares(const Decomposer& decomposer) {
  constexpr int most_steps = 6;
  const Layout& layout = decomposer.layout();
  const Spectrum& spectrum = *decomposer.linear_spectrum();
  const Index size = layout.size();
  const auto unshifted = [&](Vector coefficients) {
    if (layout.intercept)
      coefficients[0] -= Eigen::Map<const Vector>(layout.shift.data(), size).dot(coefficients);
    return coefficients;
  };
  Refined refined{unshifted(decomposer.least_squares(spectrum)), spectrum.rss};
  if (layout.intercept) refined.coefficients[0] += layout.shift[size];

  const Matrix loadings = decomposer.loadings(spectrum);
  const double contraction =
      spectrum.rank() == 0 ? 0 : 1e3 * kEpsilon * spectrum.lambda[0] / spectrum.lambda.minCoeff();
  for (int step = 0; step < most_steps; ++step) {
    const Score score = exact_score(decomposer.design(), refined.coefficients, decomposer.run());
    const Vector along = loadings.transpose() * score.gradient;
    const Vector change = unshifted(loadings * along);
    refined.coefficients += change;
    refined.rss = std::max(0.0, score.rss - along.squaredNorm());
    const Vector expected = std::min(1.0, contraction) * change.cwiseAbs();
    if ((expected.array() <= kEpsilon * refined.coefficients.array().abs()).all()) break;
  }
  return refined;
}

}  // namespace ridgelab
