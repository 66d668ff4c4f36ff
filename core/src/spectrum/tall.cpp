#include "spectrum/tall.h"

#include <array>

#include "base/order.h"
#include "linalg/decompose.h"

namespace ridgelab {
namespace {

/// Blocks of a GLM's weighted [1 X r], r being the working residual. Each block that is read leaves
/// its statistics in `found`, if that is given.
BlockSource working_blocks(const Design& design, const Vector& at, const Vector& step,
                           simd::FitStatistics* found) {
  BlockSource source = design.blocks();
  source.read = [&design, found, plain = source, x = BlockVector(source, at),
                 dx = BlockVector(source, step)](Index block, Panels& rows) {
    plain.read(block, rows);
    std::array<Buffer, 2> rests;
    const auto predictor = [&](const BlockVector& by, Buffer& rest) -> simd::Predictor {
      if (plain.levels == nullptr) return {by.held(), nullptr};
      rest.resize(plain.block_rows);
      by.add_levels(plain, block, rows, rest.data());
      return {by.held(), rest.data()};
    };
    const simd::FitStatistics statistics =
        simd::weigh_rows(design.observations(block * plain.block_rows, rows.rows()),
                         predictor(x, rests[0]), predictor(dx, rests[1]), rows);
    if (found != nullptr) found[block] = statistics;
  };
  return source;
}

}  // namespace

Summary summarize_working(const Design& design, const Vector& at, const Vector& step,
                          const Run& run) {
  std::vector<simd::FitStatistics> found(design.blocks().blocks);
  Summary summary{summarize(working_blocks(design, at, step, found.data()), run)};
  for (const simd::FitStatistics& part : found) summary.statistics.add(part);
  return summary;
}

BlockSource weighted_rows(const Design& design, const Vector& at) {
  return at.size() > 0 ? working_blocks(design, at, Vector(), nullptr) : design.weighted_blocks();
}

Matrix score_map(const Decomposer& decomposer, const Spectrum& spectrum, const Matrix& loadings) {
  Vector fit = decomposer.least_squares(spectrum);
  if (spectrum.at.size() > 0) fit -= spectrum.at;
  Matrix map(loadings.rows() + 1, loadings.cols() + 1);
  map << loadings, -fit, Eigen::RowVectorXd::Zero(loadings.cols()), 1;
  return map;
}

Tall::Tall(Design design, Matrix root, const Preparation& how, const Run& run)
    : Decomposer(std::move(design), how, run) {
  const Index first = layout().intercept ? 1 : 0;
  Vector means = Vector::Zero(root.cols());
  if (layout().intercept) means = root.row(0) / root(0, 0);
  scaling_.emplace(design_, means, root.bottomRows(root.rows() - first).colwise().norm(), how);
  settle_free_columns(root);
  plain_ = std::make_shared<Spectrum>(spectrum_of(root));
}

Spectrum Tall::spectrum_of(const Matrix& root) const {
  const Index free = layout().free;
  const Index size = layout().size();
  const Scaling& scaling = *scaling_;
  const Matrix scaled =
      root(Eigen::all, scaling.active) * scaling.scales.cwiseInverse().asDiagonal();
  const auto z = scaled.middleRows(free, size - free);
  const Vector y = root.col(size).segment(free, size - free);
  auto [pairs, projected] = right_singular(z, y, run_);

  // A singular value is zero if rounding the columns that make it up could account for it.
  const Vector noise =
      pairs.vectors.cwiseAbs().transpose() * scaling.raw_lengths(design_.total_weight());
  const Vector clearance = pairs.values.cwiseSqrt().cwiseQuotient(noise);
  const Index rank = plain_ ? plain_->rank()
                            : std::min<Index>((clearance.array() > tolerance()).count(),
                                              design_.count() - free_rank());
  std::vector<Index> order = ordered_by(scaling.size(), [&](Index i) { return -clearance[i]; });
  std::sort(order.begin(), order.begin() + rank);
  const std::span<const Index> all(order);
  const auto kept = all.first(rank);

  Spectrum spectrum;
  spectrum.lambda = pairs.values(kept).cwiseMax(1e-280);
  spectrum.alpha = projected(kept).cwiseQuotient(spectrum.lambda);
  spectrum.null = pairs.vectors(Eigen::all, all.subspan(rank));
  spectrum.vectors =
      rank == scaling.size() ? std::move(pairs.vectors) : pairs.vectors(Eigen::all, kept);
  spectrum.rss = root(size, size) * root(size, size);
  if (rank < size - free)
    spectrum.rss += (y - z * (spectrum.vectors * spectrum.alpha)).squaredNorm();
  if (rank + free_rank() == design_.count()) spectrum.rss = 0;
  spectrum.free_root = root.topLeftCorner(free, free);
  spectrum.base = solve_upper(spectrum.free_root, root.col(size).head(free));
  spectrum.partial = solve_upper(spectrum.free_root, scaled.topRows(free));
  return spectrum;
}

/// The summary regresses the working residual, so that rounding touches only the step.
class Tall::Step : public Quadratic {
 public:
  Step(const Tall& tall, const Vector& point, Summary summary)
      : Quadratic(point, summary.statistics), tall_(tall), root_(std::move(summary.root)) {}

  const std::shared_ptr<const Spectrum>& spectrum() override {
    if (spectrum_) return spectrum_;
    Spectrum found = tall_.spectrum_of(std::exchange(root_, {}));
    const Vector current = tall_.scaled_slopes(at);
    const Vector rotated = found.vectors.transpose() * current;
    const Vector base = at.head(tall_.layout().free) + found.partial * current;
    return keep(std::move(found), rotated, base);
  }

  [[nodiscard]] Matrix cross_products() const override { return gram(root_, tall_.run_); }

 private:
  const Tall& tall_;
  Matrix root_;
};

std::shared_ptr<Quadratic> Tall::linearize(const Vector& at, const Vector& step) const {
  Summary summary = pass(at, step);
  if (pins_.rows() > 0) summary.root = stacked_root(summary.root, pins_);
  return std::make_shared<Step>(*this, at, std::move(summary));
}

Matrix Tall::slopes(const Spectrum& spectrum, const Matrix& rotated) const {
  return product(spectrum.vectors, rotated, run_);
}

BlockSource Tall::scores(const Spectrum& spectrum) const {
  return times(weighted_rows(design_, spectrum.at), score_map(*this, spectrum, loadings(spectrum)));
}

std::unique_ptr<Decomposer> decompose_tall(Design design, const Preparation& how, const Run& run,
                                           std::optional<Matrix> root) {
  if (!root) root = summarize(design.weighted_blocks(), run);
  return std::make_unique<Tall>(std::move(design), std::move(*root), how, run);
}

}  // namespace ridgelab
