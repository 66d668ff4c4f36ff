// With scores U, c = U'y, least-squares residuals r and leverages h, a filter 1 - g leaves row i
//
//   (r_i + sum_j U_ij g_j c_j) / (1 - h_i + sum_j U_ij^2 g_j)
//
// when it is left out. That is two products with U for each candidate, and a search has about 40.
//
// For ridge, g = B t for a basis B of few columns that serves every k: see `FilterBasis`. The
// products U (B_s c) and U^2 B_s are then made once for each column s, and a candidate only weighs
// them by its t = B'g.

#include <mutex>

#include "responses/batch_loss.h"
#include "responses/deleted_squares.h"
#include "responses/filter_basis.h"
#include "simd/products.h"
#include "tuning/leave_one_out.h"

namespace ridgelab {
namespace {

Panels squared_cells(Panels block) {
  for (Index s = 0; s < block.strips(); ++s) lanes_of(block, s) = lanes_of(block, s).square();
  return block;
}

class LeaveOneOutLoss : public BatchLoss {
 public:
  LeaveOneOutLoss(Filters& filters, Sample& sample, const RowBlocks& scores,
                  const ResponseMatrix& y)
      : design_(sample.design()),
        scores_(scores),
        y_(y),
        complement_(filters, {1 - filters.plan().filter}, sample),
        blocks_(scores.source().blocks) {
    constexpr Index most_cells = 1 << 24;
    const BlockSource& source = scores.source();
    if (filters.method().penalizes && scores.kept()) {
      basis_ = basis_of_ridge_filters(sample.unbiased()->lambda, design_.layout().free);
      if (design_.count() * basis_.size() * kWide > most_cells) basis_ = {};
    }
    to_weights_ = to_panels(basis_.columns.transpose());
    const Panels columns = to_panels(basis_.columns);
    for_each_index(source, sample.decomposer().run(), [&](Index block) {
      Panels space;
      Panels rows = scores.at(block, space);
      // In place of residuals, ones come back as zeros where least squares passes through the row.
      for (Index i = 0; i < rows.rows(); ++i) rows(i, source.cols - 1) = 1;
      simd::ScoredRows scored = scored_rows(std::move(rows), design_, block * source.block_rows);
      Block& own = blocks_[block];
      const Index count = scored.scores.rows();
      own.has_residual = Vector::Map(scored.residuals.data(), count).transpose();
      own.shares = Vector::Map(scored.shares.data(), count).transpose();
      own.divisors = std::move(scored.one_minus_h);
      for (Index i = 0; i < count; ++i)
        own.divisors[i] = own.shares[i] * own.divisors[i] + (1 - own.shares[i]);
      if (basis_.size() == 0) return;
      own.leverages = Panels(count, basis_.size());
      simd::multiply(squared_cells(std::move(scored.scores)), columns, own.leverages);
      simd::scale_rows(own.leverages, scored.shares.data());
    });
  }

  [[nodiscard]] StripLoss of(const ResponseBatch& batch, Index strip,
                             const Run& run) const override {
    const std::shared_ptr<Strip> state(
        new Strip{batch.range.strip(strip), lanes_of(batch.whole, strip), complement_.lanes()},
        [this](Strip* done) {
          const std::unique_ptr<Strip> owned(done);
          const std::lock_guard guard(spare_lock_);
          if (!owned->parts.empty()) spare_parts_.push_back(std::move(owned->parts));
        });
    state->lanes.load(batch.whole, strip);
    return in_turns([this, state, &run](const Matrix& candidates) -> Matrix {
      // A product for each column of the basis pays only where a search follows.
      const bool reduced = basis_.size() > 0 && (candidates.cols() > 1 || !state->parts.empty());
      Panels complements(state->along.cols(), candidates.cols() * kWide);
      for (Index j = 0; j < candidates.cols(); ++j) {
        state->lanes.run(candidates.col(j));
        lanes_of(complements, j).rightCols(state->lanes[0].cols()) = state->lanes[0];
      }
      return (reduced ? by_basis(*state, complements, run) : directly(*state, complements, run)) /
             design_.total_weight();
    });
  }

 private:
  using Row = Eigen::Array<double, 1, Eigen::Dynamic>;

  /// Where a row stands for several and the share w of it is left out, its divisor d becomes
  /// w d + 1 - w. `divisors` and `leverages` allow for that.
  struct Block {
    Row has_residual, shares;
    Buffer divisors;
    Panels leverages;  ///< U^2 B.
  };

  struct Strip {
    ResponseRange range;
    Eigen::Array<double, kWide, Eigen::Dynamic> along;
    LaneFormulas::Lanes lanes;
    /// For each block, U (B_s c) for each s, and then r.
    std::vector<Panels> parts;
  };

  [[nodiscard]] Panels responses(const Strip& strip, Index block) const {
    return y_.read(strip.range, design_, block, scores_.source().block_rows);
  }

  [[nodiscard]] Matrix directly(const Strip& strip, Panels& complements, const Run& run) const {
    const Index count = complements.strips();
    Panels shrinkage = Panels::unfilled(complements.rows(), (count + 1) * kWide);
    for (Index j = 0; j < count; ++j)
      lanes_of(shrinkage, j) = lanes_of(complements, j) * strip.along;
    lanes_of(shrinkage, count) = strip.along;
    return sum_over_blocks(scores_.source(), run, [&](Index block) {
      const Block& own = blocks_[block];
      Panels space;
      const Panels& scores = scores_.at(block, space);
      Panels errors = Panels::unfilled(scores.rows(), shrinkage.cols());
      Panels leverages = Panels::unfilled(scores.rows(), complements.cols());
      simd::multiply(scores, shrinkage, errors);
      simd::multiply(squared_cells(scores), complements, leverages);
      Panels y = responses(strip, block);
      auto residuals = lanes_of(y, 0);
      residuals = (residuals - lanes_of(errors, count)).rowwise() * own.has_residual;
      const auto floor = Row::Map(own.divisors.data(), scores.rows());
      Matrix squares(kWide, count);
      for (Index j = 0; j < count; ++j) {
        auto divisors = lanes_of(leverages, j);
        divisors = (divisors.rowwise() * own.shares).rowwise() + floor;
        squares.col(j) = ((residuals + lanes_of(errors, j)) / divisors).square().rowwise().sum();
      }
      return squares;
    });
  }

  void make_parts(Strip& strip, const Run& run) const {
    const Index size = basis_.size();
    std::vector<Panels> rights;
    for (const FilterBasis::Band& band : basis_.bands) {
      // A product starts at a whole strip of the scores. B is zero in the rows that this adds.
      const Index first = band.first_row / kWide * kWide;
      const Index depth = band.end_row - first;
      Panels& right = rights.emplace_back(Panels::unfilled(depth, band.columns * kWide));
      for (Index s = 0; s < band.columns; ++s) {
        const auto column = basis_.columns.col(band.first_column + s).segment(first, depth);
        lanes_of(right, s) =
            strip.along.middleCols(first, depth).rowwise() * column.array().transpose();
      }
    }
    const Panels unpenalized =
        to_panels(strip.along.leftCols(design_.layout().free).matrix().transpose());
    if (const std::lock_guard guard(spare_lock_); !spare_parts_.empty()) {
      strip.parts = std::move(spare_parts_.back());
      spare_parts_.pop_back();
    }
    strip.parts.resize(blocks_.size());
    for_each_index(scores_.source(), run, [&](Index block) {
      Panels space;
      const Panels& scores = scores_.at(block, space);
      Panels& parts = strip.parts[block];
      if (parts.cols() == 0) parts = Panels::unfilled(scores.rows(), (size + 1) * kWide);
      Panels base = Panels::unfilled(scores.rows(), kWide);
      simd::multiply(scores, unpenalized, base);
      Panels y = responses(strip, block);
      auto residuals = lanes_of(parts, size);
      residuals = lanes_of(y, 0) - lanes_of(base, 0);
      for (std::size_t b = 0; b < rights.size(); ++b) {
        const FilterBasis::Band& band = basis_.bands[b];
        Panels made = Panels::unfilled(scores.rows(), rights[b].cols());
        simd::multiply_from(scores, band.first_row / kWide * kWide, rights[b], made);
        parts.place(0, band.first_column * kWide, made);
        // A band's first column is constant, so its part is a multiple of the band's own fit.
        residuals -= lanes_of(made, 0) * (1 / basis_.columns(band.first_row, band.first_column));
      }
      residuals.rowwise() *= blocks_[block].has_residual;
    });
  }

  [[nodiscard]] Matrix by_basis(Strip& strip, const Panels& complements, const Run& run) const {
    if (strip.parts.empty()) make_parts(strip, run);
    Panels weights = Panels::unfilled(basis_.size(), complements.cols());
    simd::multiply(to_weights_, complements, weights);
    return sum_over_blocks(scores_.source(), run, [&](Index block) {
      Matrix squares = Matrix::Zero(kWide, weights.strips());
      simd::add_deleted_squares(simd::DeletedRows{strip.parts[block], blocks_[block].leverages,
                                                  blocks_[block].divisors.data()},
                                weights, squares.data());
      return squares;
    });
  }

  const Design& design_;
  const RowBlocks& scores_;
  const ResponseMatrix& y_;
  LaneFormulas complement_;
  /// B and B'. Empty where none is used.
  FilterBasis basis_;
  Panels to_weights_;
  std::vector<Block> blocks_;
  /// Those of finished strips, for later ones to overwrite. Fresh pages would add a tenth to the
  /// time.
  mutable std::vector<std::vector<Panels>> spare_parts_;
  mutable std::mutex spare_lock_;
};

}  // namespace

std::unique_ptr<BatchLoss> leave_one_out_loss(Filters& filters, Sample& sample,
                                              const RowBlocks& scores, const ResponseMatrix& y) {
  return std::make_unique<LeaveOneOutLoss>(filters, sample, scores, y);
}

}  // namespace ridgelab
