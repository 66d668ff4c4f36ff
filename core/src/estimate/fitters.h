#pragma once

#include <map>

#include "estimate/fitter.h"

namespace ridgelab {

/// Fits any methods to the same rows, each on its own scale and base. Each other base needs a
/// sample of its own, and so does the `mixed` scale if any column has a step.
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
    const bool stepped =
        steps_.size() > 0 && method.scale(sample_.analysis().methods) == Scale::mixed;
    if (!stepped && method.base == sample_.kind()) return unstepped_.fit(method);
    Other& other = others_[{stepped, method.base}];
    if (!other.fitter) {
      Preparation how = sample_.decomposer().preparation();
      if (stepped) how.steps = steps_;
      other.sample.emplace(sample_.design(), how, sample_.analysis(), method.base);
      other.fitter.emplace(*other.sample, resampling_of(*other.sample, splitter_), restrictions_);
    }
    return other.fitter->fit(method);
  }

 private:
  struct Other {
    std::optional<Sample> sample;
    std::optional<Fitter> fitter;
  };

  Sample& sample_;
  Vector steps_;
  Splitter splitter_;
  const Restrictions& restrictions_;
  Fitter unstepped_;
  std::map<std::pair<bool, catalogue::Base>, Other> others_;
};

}  // namespace ridgelab
