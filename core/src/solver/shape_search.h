#pragma once

#include <algorithm>
#include <cmath>

namespace ridgelab {

/// Seeks the maximum-likelihood shape of a family, as the root of the profile score: the score of
/// the shape's logarithm, at the coefficients that are best for that shape. The first step is
/// Newton's, and the later ones are secants, which allow for how the coefficients move.
class ShapeSearch {
 public:
  /// Where the search ends if the likelihood rises for ever.
  static constexpr double kLargest = 1e10;

  explicit ShapeSearch(double start = 1) : shape_(start) {}

  [[nodiscard]] double shape() const { return shape_; }
  /// The last change in its logarithm.
  [[nodiscard]] double step() const { return step_; }

  /// Moves on, given the score and the observed information at `shape()`. False if it moved by less
  /// than the tolerance, which ends the search.
  bool advance(double score, double information, double tolerance) {
    const double curvature = count_ == 0 ? information : (last_score_ - score) / step_;
    if (count_ > 0 && (score > 0) != (last_score_ > 0)) {
      // The root lies within the last step.
      longest_ = 0.75 * std::abs(step_);
      bracketed_ = true;
    }
    double step = curvature > 0 ? score / curvature : std::copysign(longest_, score);
    // Steps that do not shrink are heading for a limit.
    if (!bracketed_ && count_ > 3 && std::abs(step) > 0.4) step = std::copysign(longest_, score);
    const double next =
        std::min(shape_ * std::exp(std::clamp(step, -longest_, longest_)), kLargest);
    step_ = std::log(next / shape_);
    if (std::isfinite(next)) shape_ = next;
    last_score_ = score;
    return std::abs(step_) > tolerance && ++count_ < kMostSteps;
  }

 private:
  static constexpr int kMostSteps = 60;

  double shape_;
  double step_ = 0;
  double last_score_ = 0;
  double longest_ = 2;
  bool bracketed_ = false;
  int count_ = 0;
};

}  // namespace ridgelab
