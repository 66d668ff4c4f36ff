#include "responses/batch_loss.h"

namespace ridgelab {
namespace {

class CriterionLoss : public BatchLoss {
 public:
  explicit CriterionLoss(LaneFormulas criterion) : criterion_(std::move(criterion)) {}

  [[nodiscard]] StripLoss of(const ResponseBatch& batch, Index strip,
                             const Run& /*run*/) const override {
    const auto lanes = std::make_shared<LaneFormulas::Lanes>(criterion_.lanes());
    lanes->load(batch.whole, strip);
    return [lanes](const Matrix& candidates) {
      Matrix values(kWide, candidates.cols());
      for (Index j = 0; j < values.cols(); ++j) {
        lanes->run(candidates.col(j));
        values.col(j) = (*lanes)[0].col(0);
      }
      return values;
    };
  }

 private:
  LaneFormulas criterion_;
};

}  // namespace

std::unique_ptr<BatchLoss> criterion_loss(Filters& filters, std::string_view criterion,
                                          Sample& sample) {
  const formula::Value value = filters.compile(criterion);
  filters.check(sample);
  return std::make_unique<CriterionLoss>(LaneFormulas(filters, {value}, sample));
}

}  // namespace ridgelab
