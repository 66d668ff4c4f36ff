// With more columns than rows, one pass gives the triangular L with L'L = Z Z'. Weights and
// unpenalised columns then act on L alone, and slopes come back through Z'.

#include <Eigen/QR>
#include <numeric>

#include "linalg/decompose.h"
#include "ridgelab/parallel.h"
#include "ridgelab/text.h"
#include "spectrum/spectrum.h"

namespace ridgelab {
namespace {

class Wide : public Decomposer {
 public:
  Wide(Design design, const Preparation& how, const Run& run)
      : Decomposer(std::move(design), how, run) {
    const Index n = design_.count();
    const Index free = layout().free;
    if (free >= n && !how.training)
      no_estimate("there are {} but only {}", counted(free, "unpenalised coefficient"),
                  counted(n, "row"));
    Vector weights(n);
    for (Index i = 0; i < n; ++i) weights[i] = design_.weight(i);
    measure_columns(weights);
    free_columns_ = to_matrix(read(0, free));
    root_ = summarize(transposed_blocks(true), run_);
    if (!layout().linear()) kernel_ = gram(root_, run_);
    const Vector root_weights = weights.cwiseSqrt();
    Matrix free_root = triangular_factor(root_weights.asDiagonal() * free_columns_);
    settle_free_columns(free_root);
    for (Index j = 0; j < free; ++j) {
      if (pins_.rows() == 0 || pins_.col(j).isZero(0)) determined_.push_back(j);
    }
    if (free_rank() >= n)
      no_estimate("the unpenalised columns fit all {} exactly", counted(n, "row"));
    plain_ =
        std::make_shared<Spectrum>(spectrum_of(root_weights, to_matrix(read(layout().size(), 1))));
  }

  [[nodiscard]] std::shared_ptr<Quadratic> linearize(const Vector& at,
                                                     const Vector& step) const override {
    return std::make_shared<Step>(*this, at, working_rows(design_, at, step, run_));
  }

  [[nodiscard]] Matrix slopes(const Spectrum& spectrum, const Matrix& rotated) const override {
    return transposed_times(product(spectrum.dual, rotated));
  }

  [[nodiscard]] BlockSource scores(const Spectrum& spectrum) const override {
    const Index n = design_.count();
    const Index size = std::min(padded(n), Design::kMostBlockRows);
    return {spectrum.scores.cols(), ceil_div(n, size), size,
            [&spectrum, n, size](Index block, Panels& out) {
              out = to_panels(
                  spectrum.scores.middleRows(block * size, std::min(size, n - block * size)));
            }};
  }

 private:
  static constexpr Index kColumnsAtOnce = 128;

  class Step : public Quadratic {
   public:
    Step(const Wide& wide, const Vector& point, const WorkingRows& rows)
        : Quadratic(point, rows.statistics),
          wide_(wide),
          roots_(Vector::Map(rows.root_weights.data(), wide.design_.count())),
          residuals_(Vector::Map(rows.residuals.data(), roots_.size())),
          eta_(Vector::Map(rows.eta.data(), roots_.size()).cwiseProduct(roots_)) {}

    const std::shared_ptr<const Spectrum>& spectrum() override {
      if (spectrum_) return spectrum_;
      const Index free = wide_.layout().free;
      Spectrum found = wide_.spectrum_of(roots_, residuals_);
      const Vector along = found.scores.transpose() * eta_;
      const Vector rotated =
          along.segment(free, found.rank()).cwiseQuotient(found.lambda.cwiseSqrt());
      const Vector base = solve_upper(found.free_root, along.head(free));
      return keep(std::move(found), rotated, base);
    }

    [[nodiscard]] std::optional<DualForm> dual_form() const override {
      if (wide_.pins_.rows() > 0) return {};
      Matrix columns(roots_.size(), wide_.layout().free + 1);
      columns << roots_.asDiagonal() * wide_.free_columns_, eta_ + roots_.cwiseProduct(residuals_);
      return DualForm{
          roots_.asDiagonal() * wide_.kernel_ * roots_.asDiagonal(), columns,
          [this](const Vector& u) { return wide_.transposed_times(roots_.cwiseProduct(u)); }};
    }

   private:
    const Wide& wide_;
    /// The roots of the weights, the working residuals, and the weighted linear predictors.
    Vector roots_, residuals_, eta_;
  };

  [[nodiscard]] Panels read(Index first, Index count) const {
    Buffer shift(padded(count));
    std::copy_n(&layout().shift[first], count, shift.begin());
    Panels block = Panels::unfilled(design_.count(), count);
    simd::pack(std::span(layout().sources).subspan(first, count), shift.data(), design_.rows(),
               block);
    return block;
  }

  void sum_columns(Index cols, const double* weights, Vector& sums, Vector& squares) const {
    parallel_for(run_, ceil_div(cols, kColumnsAtOnce), [&](Index task, int /*worker*/) {
      const Index first = task * kColumnsAtOnce;
      simd::add_column_sums(read(first, std::min(kColumnsAtOnce, cols - first)), weights,
                            &sums[first], &squares[first]);
    });
  }

  void measure_columns(const Vector& weights) {
    const Index cols = layout().size() + 1;
    Vector sums = Vector::Zero(padded(cols));
    Vector squares = sums;
    sum_columns(cols, weights.data(), sums, squares);
    if (!layout().intercept) sums.setZero();
    if (!squares.allFinite()) design_.refuse_bad_value();
    const Vector means = sums.head(cols) / design_.total_weight();
    scaling_.emplace(
        design_, means,
        (squares.head(cols) - means.cwiseProduct(sums.head(cols))).cwiseMax(0).cwiseSqrt(),
        preparation_);
    shifted_means_ = means;
    multipliers_ = Vector::Zero(cols);
    multipliers_(scaling_->active) = scaling_->scales.cwiseInverse();
  }

  /// The columns of [1 X] as the rows of Z', zero where they are not penalised. With `ballast`,
  /// the intercept's row is kept, as heavy as an average component, so that nearly centred columns
  /// do not make Z Z' nearly singular; partialling takes it out again.
  [[nodiscard]] BlockSource transposed_blocks(bool ballast) const {
    const Index size = layout().size();
    Vector multipliers = multipliers_;
    if (ballast && layout().intercept) {
      multipliers[0] = scaling_->lengths.cwiseProduct(multipliers_).norm() /
                       std::sqrt(design_.total_weight() * static_cast<double>(design_.count()));
    }
    return {design_.count(), ceil_div(size, kColumnsAtOnce), kColumnsAtOnce,
            [this, size, multipliers](Index block, Panels& out) {
              const Index first = block * kColumnsAtOnce;
              simd::transpose(read(first, std::min(kColumnsAtOnce, size - first)), out);
              simd::scale_rows(out, multipliers.data() + first);
            }};
  }

  /// Z'A.
  [[nodiscard]] Matrix transposed_times(const Matrix& a) const {
    const std::vector<Index>& active = scaling_->active;
    if (a.cols() == 1) {
      // Sums down the columns need no transposing.
      Vector sums = Vector::Zero(padded(layout().size()));
      Vector unused = sums;
      sum_columns(layout().size(), a.data(), sums, unused);
      return sums(std::span(active)).cwiseQuotient(scaling_->scales);
    }
    Matrix result(active.size(), a.cols());
    for_each_block(times(transposed_blocks(false), a), run_, [&](Index block, const Panels& part) {
      const Index first = block * kColumnsAtOnce;
      const Index begin = std::ranges::lower_bound(active, first) - active.begin();
      const Index end = std::ranges::lower_bound(active, first + part.rows()) - active.begin();
      for (Index j = 0; j < a.cols(); ++j) {
        for (Index i = begin; i < end; ++i) result(i, j) = part(active[i] - first, j);
      }
    });
    return result;
  }

  [[nodiscard]] Spectrum spectrum_of(const Vector& root_weights, const Vector& response) const {
    const Index n = design_.count();
    const Index free = layout().free;
    const Index known = free_rank();
    const Eigen::HouseholderQR<Matrix> qr(root_weights.asDiagonal() *
                                          free_columns_(Eigen::all, determined_));
    Matrix weighted = root_ * root_weights.asDiagonal();
    weighted.applyOnTheRight(qr.householderQ());
    const Eigenpairs pairs = right_singular(weighted.rightCols(n - known), run_);
    const double noise = tolerance() * scaling_->raw_lengths(design_.total_weight()).norm();
    const Index rank = plain_ ? plain_->rank() : (pairs.values.array() > noise * noise).count();

    Spectrum spectrum;
    spectrum.lambda = pairs.values.head(rank).cwiseMax(1e-280);
    // A pinned column has scores of 0.
    spectrum.scores = Matrix::Zero(n, free + rank + 1);
    for (Index i = 0; i < known; ++i) spectrum.scores(i, determined_[i]) = 1;
    spectrum.scores.block(known, free, n - known, rank) = pairs.vectors.leftCols(rank);
    auto basis = spectrum.scores.leftCols(free + rank);
    basis.applyOnTheLeft(qr.householderQ());

    const Vector y = root_weights.cwiseProduct(response);
    const Vector along = basis.transpose() * y;
    spectrum.scores.rightCols(1) = known + rank == n ? Vector::Zero(n) : Vector(y - basis * along);
    spectrum.rss = spectrum.scores.rightCols(1).squaredNorm();
    const Vector inverse_sigma = spectrum.lambda.cwiseSqrt().cwiseInverse();
    spectrum.alpha = along.tail(rank).cwiseProduct(inverse_sigma);
    spectrum.dual = root_weights.asDiagonal() * basis.rightCols(rank) * inverse_sigma.asDiagonal();
    spectrum.free_root = Matrix::Identity(free, free);
    spectrum.free_root(determined_, determined_) =
        Matrix(qr.matrixQR().topRows(known).triangularView<Eigen::Upper>());
    spectrum.base = solve_upper(spectrum.free_root, along.head(free));
    if (!plain_ && free == 1 && layout().intercept) {
      spectrum.partial =
          shifted_means_(scaling_->active).cwiseQuotient(scaling_->scales).transpose();
    } else {
      const Matrix overlap = transposed_times(root_weights.asDiagonal() * basis.leftCols(free));
      spectrum.partial = solve_upper(spectrum.free_root, overlap.transpose());
    }
    return spectrum;
  }

  Vector shifted_means_;
  Vector multipliers_;
  Matrix free_columns_;
  /// Those of them that are not pinned.
  std::vector<Index> determined_;
  Matrix root_;
  Matrix kernel_;  ///< Of a GLM: Z Z', with its ballast.
};

}  // namespace

std::unique_ptr<Decomposer> decompose_wide(Design design, const Preparation& how, const Run& run) {
  return std::make_unique<Wide>(std::move(design), how, run);
}

}  // namespace ridgelab
