#pragma once

#include <optional>

#include "model/serial.h"
#include "tuning/fitter.h"

namespace ridgelab {

/// Coefficients over a design with a covariance of F F', F being the `factor`.
struct Uncertain {
  Vector center;
  Matrix factor;
};

/// Standard errors and intervals, with the parameters taken as fixed.
class Inference {
 public:
  Inference(Sample& sample, Fitter& fitter, const Restrictions& restrictions, bool time_ordered);

  [[nodiscard]] const SerialCorrelation& serial() const { return serial_; }
  [[nodiscard]] double degrees_of_freedom() const;
  /// Least squares or ML under the restrictions; of least length if it is not unique.
  [[nodiscard]] const std::optional<Estimate>& unbiased() const { return unbiased_; }

  /// The factor of the estimate's sampling covariance; no columns if the errors' size is unknown.
  Matrix sampling_factor(const Estimate& estimate);
  /// Unset where this kind of interval does not exist.
  std::optional<Uncertain> intervals(const Estimate& estimate, Intervals kind);

 private:
  Sample& sample_;
  const Restrictions& restrictions_;
  SerialCorrelation serial_;
  std::optional<Estimate> unbiased_;
};

}  // namespace ridgelab
