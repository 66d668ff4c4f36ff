// The families, each with its canonical link. They know nothing of the linear algebra.

#if defined(RIDGELAB_SIMD_FAMILY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RIDGELAB_SIMD_FAMILY_INL_H
#undef RIDGELAB_SIMD_FAMILY_INL_H
#else
#define RIDGELAB_SIMD_FAMILY_INL_H
#endif

#include "ridgelab/options.h"
#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ridgelab::simd::HWY_NAMESPACE {

struct Response {
  Vec mean;
  Vec variance;
  Vec residual;
  Vec skew;  ///< The derivative of the variance in the linear predictor.
};

HWY_INLINE Response respond(Family family, Vec eta, Vec y) {
  if (family == Family::gaussian) return {eta, all(1), y - eta, zero()};
  if (family == Family::poisson) {
    // No count is as large as this, and its square is still finite.
    const Vec mean = bounded_exp(hn::Min(eta, all(300)));
    return {mean, mean, y - mean, mean};
  }
  // Both tails are formed directly, so that neither loses digits near 0 or 1.
  const Vec odds = bounded_exp(hn::Neg(hn::Abs(eta)));
  const Vec large = all(1) / (all(1) + odds);
  const Vec small = odds * large;
  const Mask likely = eta > zero();
  return {hn::IfThenElse(likely, large, small), large * small,
          hn::IfThenElse(likely, (y - all(1)) + small, y - small),
          large * small * hn::IfThenElse(likely, small - large, large - small)};
}

/// V'(mu), the derivative of the variance in the mean.
HWY_INLINE Vec variance_slope(Family family, const Response& response) {
  if (family == Family::binomial) return hn::NegMulAdd(all(2), response.mean, all(1));
  return all(family == Family::poisson ? 1 : 0);
}

HWY_INLINE Vec x_log_x(Vec x) { return hn::IfThenElseZero(x > zero(), x * hn::Log(kTag, x)); }

HWY_INLINE Vec unit_deviance(Family family, Vec eta, Vec y, const Response& response) {
  if (family == Family::gaussian) return response.residual * response.residual;
  if (family == Family::poisson) {
    return all(2) *
           (hn::IfThenElseZero(y > zero(), y * (hn::Log(kTag, y) - eta)) - response.residual);
  }
  Vec half = logarithm_1p(bounded_exp(hn::Neg(hn::Abs(eta)))) + (hn::Max(eta, zero()) - y * eta);
  if (any(hn::And(y > zero(), y < all(1)))) half += x_log_x(y) + x_log_x(all(1) - y);
  return half + half;
}

/// How far a change in the linear predictor moves a row toward its response without limit. A row
/// whose response is inside the range has no such direction, and any change counts against it.
HWY_INLINE Vec toward_response(Family family, Vec change, Vec y) {
  const Vec inside = hn::Neg(hn::Abs(change));
  const Vec above =
      family == Family::binomial ? hn::IfThenElse(y == all(1), change, inside) : inside;
  return hn::IfThenElse(y == zero(), hn::Neg(change), above);
}

}  // namespace ridgelab::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
