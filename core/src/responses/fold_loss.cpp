#include "responses/batch_loss.h"
#include "simd/products.h"

namespace ridgelab {
namespace {

/// With L the loadings of a fold's training rows and H = [1 X] L on its held-out rows, a filter f
/// predicts those as H (f U'y), where f is 1 for the unpenalised columns.
class FoldLoss : public BatchLoss {
 public:
  FoldLoss(Filters& filters, CrossValidation folds, const ResponseMatrix& y, Index responses)
      : folds_(std::move(folds)), y_(y) {
    parts_.reserve(folds_.folds.size());
    for (const Fold& fold : folds_.folds) {
      Sample& training = *fold.training;
      filters.check(training);
      const Decomposer& decomposer = training.decomposer();
      BlockSource held_out =
          times(fold.held_out.weighted_blocks(), decomposer.loadings(*training.unbiased()));
      // The loadings of wide data are larger than the scores that they make.
      const bool keep =
          fold.held_out.count() <= training.layout().size() || worth_keeping(held_out, responses);
      parts_.push_back({Projector(training, y, false),
                        LaneFormulas(filters, {filters.plan().filter}, training),
                        RowBlocks(std::move(held_out), keep, decomposer.run())});
      weight_ += fold.held_out.total_weight();
    }
  }

  void prepare(ResponseBatch& batch, const BatchRun& how) const override {
    for (const Part& part : parts_) batch.folds.push_back(part.training(batch.range, how));
  }

  [[nodiscard]] StripLoss of(const ResponseBatch& batch, Index strip,
                             const Run& run) const override {
    return in_turns([this, &batch, strip, &run](const Matrix& candidates) -> Matrix {
      Matrix total = Matrix::Zero(kWide, candidates.cols());
      for (std::size_t fold = 0; fold < parts_.size(); ++fold)
        total += squared_errors(fold, batch, strip, candidates, run);
      return total / weight_;
    });
  }

 private:
  struct Part {
    Projector training;
    LaneFormulas filter;
    RowBlocks held_out;
  };

  [[nodiscard]] Matrix squared_errors(std::size_t fold, const ResponseBatch& batch, Index strip,
                                      const Matrix& candidates, const Run& run) const {
    const Part& part = parts_[fold];
    const Index count = candidates.cols();
    const auto along = lanes_of(batch.folds[fold], strip);
    LaneFormulas::Lanes lanes = part.filter.lanes();
    lanes.load(batch.folds[fold], strip);
    Panels filtered = Panels::unfilled(along.cols(), count * kWide);
    for (Index j = 0; j < count; ++j) {
      lanes.run(candidates.col(j));
      lanes_of(filtered, j) = along;
      lanes_of(filtered, j).rightCols(lanes[0].cols()) *= lanes[0];
    }
    const BlockSource& source = part.held_out.source();
    return sum_over_blocks(source, run, [&](Index block) {
      Panels y =
          y_.read(batch.range.strip(strip), folds_.folds[fold].held_out, block, source.block_rows);
      Panels space;
      Panels predicted = Panels::unfilled(y.rows(), filtered.cols());
      simd::multiply(part.held_out.at(block, space), filtered, predicted);
      Matrix squares(kWide, count);
      for (Index j = 0; j < count; ++j)
        squares.col(j) = (lanes_of(predicted, j) - lanes_of(y, 0)).square().rowwise().sum();
      return squares;
    });
  }

  CrossValidation folds_;
  const ResponseMatrix& y_;
  std::vector<Part> parts_;
  double weight_ = 0;
};

}  // namespace

std::unique_ptr<BatchLoss> fold_loss(Filters& filters, CrossValidation folds,
                                     const ResponseMatrix& y, Index responses) {
  return std::make_unique<FoldLoss>(filters, std::move(folds), y, responses);
}

}  // namespace ridgelab
