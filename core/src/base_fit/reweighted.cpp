// An M-estimate is least squares under its own final weights, so every filter and rule applies to
// the reweighted rows as it would to any others (Silvapulle 1991). Only the size of the errors is
// measured differently.

#include "base_fit/base_fit.h"
#include "robust/m_estimate.h"

namespace ridgelab {
namespace {

class Reweighted : public BaseFit {
 public:
  Reweighted(const Decomposer& decomposer, const robust::MEstimate& fit)
      : decomposer_(decomposer), fit_(fit) {}

  [[nodiscard]] std::string name() const override { return fit_.name; }
  [[nodiscard]] std::shared_ptr<Quadratic> quadratic() const override {
    return decomposer_.linear();
  }

  [[nodiscard]] Dispersion dispersion(double df, double divisor, Variance /*s2*/) const override {
    const double s2 = divisor > 0 ? fit_.dispersion * df / divisor : kNaN;
    return {.phi = fit_.dispersion,
            .s2 = s2,
            .response_s2 = s2,
            .degrees_of_freedom = df,
            .doubt = "a robust fit does not take the errors to be alike in all rows"};
  }

  [[nodiscard]] Matrix covariance_correction(bool sandwich) const override {
    return sandwich ? robust::bread_correction(fit_, decomposer_) : Matrix();
  }

 private:
  const Decomposer& decomposer_;
  const robust::MEstimate& fit_;
};

}  // namespace

std::unique_ptr<BaseFit> fit_reweighted(const Decomposer& decomposer,
                                        const robust::MEstimate& fit) {
  return std::make_unique<Reweighted>(decomposer, fit);
}

}  // namespace ridgelab
