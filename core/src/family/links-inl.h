// The links. Like the distributions, they are included by families-inl.h alone, once for each
// target.

RIDGELAB_BEGIN_TARGET_NAMESPACE

/// A mean mu at some linear predictor eta. Each part is formed directly, so that none loses digits
/// near an end of the range. Inlining removes those that a kernel does not read.
struct Mean {
  Vec value;
  Vec complement;  ///< 1 - mu.
  Vec residual;    ///< y - mu.
  Vec slope;       ///< The first derivative of mu in eta.
  Vec bend;        ///< The second.
};

/// `of` is the link itself, and `mean` its inverse, bounded so that a wild step leaves sums finite.
/// `invert` has no such bound. A link also has whichever logarithms its distributions read.
template <Link>
struct LinkFunction;

template <>
struct LinkFunction<Link::identity> {
  static double of(double mean) { return mean; }
  static HWY_INLINE Mean mean(Vec eta, Vec y) {
    return {eta, all(1) - eta, y - eta, all(1), zero()};
  }
  static HWY_INLINE Vec invert(Vec eta) { return eta; }
};

template <>
struct LinkFunction<Link::log> {
  static double of(double mean) { return std::log(mean); }
  static HWY_INLINE Mean mean(Vec eta, Vec y) {
    // No response is as large as this, and its square is still finite.
    const Vec mu = bounded_exp(hn::Min(eta, all(300)));
    return {mu, all(1) - mu, y - mu, mu, mu};
  }
  static HWY_INLINE Vec invert(Vec eta) { return exponential(eta); }
  static HWY_INLINE Vec log_mean(Vec eta) { return eta; }
};

template <>
struct LinkFunction<Link::logit> {
  static double of(double mean) { return std::log(mean / (1 - mean)); }
  static HWY_INLINE Mean mean(Vec eta, Vec y) {
    const Vec odds = bounded_exp(hn::Neg(hn::Abs(eta)));
    const Vec large = all(1) / (all(1) + odds);
    const Vec small = odds * large;
    const Mask likely = eta > zero();
    return {hn::IfThenElse(likely, large, small), hn::IfThenElse(likely, small, large),
            hn::IfThenElse(likely, (y - all(1)) + small, y - small), large * small,
            large * small * hn::IfThenElse(likely, small - large, large - small)};
  }
  static HWY_INLINE Vec invert(Vec eta) { return mean(eta, zero()).value; }
  /// -y log(mu) - (1 - y) log(1 - mu).
  static HWY_INLINE Vec log_loss(Vec eta, Vec y) {
    return logarithm_1p(bounded_exp(hn::Neg(hn::Abs(eta)))) + (hn::Max(eta, zero()) - y * eta);
  }
};

RIDGELAB_END_TARGET_NAMESPACE
