#pragma once

#include "estimate/fitter.h"

namespace ridgelab {

/// Fits any methods to the same rows, each on its own scale. Those on the `mixed` scale need a
/// second decomposition if any column has a step.
class Fitters {
 public:
  /// `sample` was prepared without the steps.
  Fitters(Sample& sample, Vector steps, Splitter splitter, const Restrictions& restrictions)
      : sample_(sample),
        steps_(std::move(steps)),
        splitter_(std::move(splitter)),
        restrictions_(restrictions),
        unstepped_(sample, resampling_of(sample, splitter_), restrictions) {}

  Fitter& unstepped() { return unstepped_; }

  Estimate fit(const catalogue::Method& method) {
    if (steps_.size() == 0 || method.scale(sample_.analysis().methods) != Scale::mixed)
      return unstepped_.fit(method);
    if (!mixed_) {
      Preparation how = sample_.decomposer().preparation();
      how.steps = steps_;
      mixed_sample_.emplace(sample_.design(), how, sample_.analysis());
      mixed_.emplace(*mixed_sample_, resampling_of(*mixed_sample_, splitter_), restrictions_);
    }
    return mixed_->fit(method);
  }

 private:
  Sample& sample_;
  Vector steps_;
  Splitter splitter_;
  const Restrictions& restrictions_;
  Fitter unstepped_;
  std::optional<Sample> mixed_sample_;
  std::optional<Fitter> mixed_;
};

}  // namespace ridgelab
