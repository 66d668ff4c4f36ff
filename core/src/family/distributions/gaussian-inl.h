// The normal distribution. A study draws its errors by an `ErrorLaw`.

RIDGELAB_BEGIN_TARGET_NAMESPACE

template <>
struct Law<Family::gaussian.number> {
  static constexpr std::array links{Link::identity};
  static constexpr Distribution facts{
      .name = "gaussian",
      .title = "Gaussian",
      .r_name = "gaussian",
      .links = links,
      .canonical = Link::identity,
      .estimates_dispersion = true,
      .accepts = [](double, double, bool) { return true; },
      .constant = [](double, double w) { return -std::log(w); },
      .misfit = [](double rss, double n,
                   double) { return n * (std::log(2 * std::numbers::pi * rss / n) + 1); },
      .sklearn_penalty = [](double k, double) { return k; }};
  static constexpr double safe_step = kInfinity;

  static HWY_INLINE Vec variance(const Mean& /*mu*/) { return all(1); }
  static HWY_INLINE Vec variance_slope(const Mean& /*mu*/) { return zero(); }
  template <class G>
  static HWY_INLINE Vec deviance(Vec /*eta*/, Vec /*y*/, const Mean& mu) {
    return mu.residual * mu.residual;
  }
};

RIDGELAB_END_TARGET_NAMESPACE
