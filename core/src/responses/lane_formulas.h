#pragma once

#include <vector>

#include "filter/filters.h"
#include "responses/projector.h"

namespace ridgelab {

/// Some of a method's values on one sample's basis, with a response to a lane. Threads may share
/// it.
class LaneFormulas {
 public:
  /// One thread's means of computing them, for a strip of responses at a time.
  class Lanes {
   public:
    void load(const Projections& batch, Index strip);
    /// `candidate` holds a row of lanes for each open parameter.
    void run(const Eigen::Ref<const Vector>& candidate = Vector());
    /// A value, with a row for each lane.
    [[nodiscard]] Eigen::Map<const Eigen::Array<double, kWide, Eigen::Dynamic>> operator[](
        std::size_t value) const {
      const formula::Value node = formulas_->values_[value];
      return {evaluator_[node], kWide, evaluator_.rows(node.shape())};
    }

   private:
    friend LaneFormulas;
    explicit Lanes(const LaneFormulas& formulas);

    const LaneFormulas* formulas_;
    formula::Evaluator evaluator_;
  };

  LaneFormulas(const Filters& filters, std::vector<formula::Value> values, Sample& sample);

  [[nodiscard]] Lanes lanes() const { return Lanes(*this); }
  [[nodiscard]] const Sample& sample() const { return *sample_; }

 private:
  const Filters* filters_;
  std::vector<formula::Value> values_;
  Sample* sample_;
  const Spectrum* spectrum_;
  Vector inverse_roots_;
  /// Q, if a formula reads it.
  Matrix vectors_;
};

}  // namespace ridgelab
