#include "base_fit/base_fit.h"

namespace ridgelab {
namespace {

class LeastSquares : public BaseFit {
 public:
  explicit LeastSquares(const Decomposer& decomposer) : quadratic_(decomposer.linear()) {}

  [[nodiscard]] std::string name() const override { return "least squares"; }
  [[nodiscard]] std::shared_ptr<Quadratic> quadratic() const override { return quadratic_; }

  [[nodiscard]] Dispersion dispersion(double df, double divisor, Variance /*s2*/) const override {
    const double rss = df > 0 ? quadratic_->spectrum()->rss : kNaN;
    const double s2 = divisor > 0 ? rss / divisor : kNaN;
    return {.phi = rss / df, .s2 = s2, .response_s2 = s2, .degrees_of_freedom = df};
  }

 private:
  std::shared_ptr<Quadratic> quadratic_;
};

}  // namespace

std::unique_ptr<BaseFit> fit_least_squares(const Decomposer& decomposer) {
  return std::make_unique<LeastSquares>(decomposer);
}

}  // namespace ridgelab
