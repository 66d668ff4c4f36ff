// Joins each distribution to each of its links, and dispatches on a `Family`.

#include "base/distributions.h"
#include "random/variates-inl.h"
#include "ridgelab/family.h"
// This must follow the vector arithmetic.
#include "family/links-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

/// Each file in distributions/ specialises this with the next free number. It gives:
///   facts                           its `Distribution`;
///   variance(mean)                  V(mu);
///   variance_slope(mean)            V'(mu);
///   deviance<G>(eta, y, mean)       a row's deviance under the link G;
///   draw(place, means, dispersion)  two rows' responses, for a study of a GLM;
/// and, if it takes its canonical link, `cumulant(eta)` and `safe_step`, which is described in
/// solver/step_policy.h. One that has a shape declares `double shape` as its only data member.
template <int number>
struct Law;

/// The b(eta) of the log likelihood y eta - b(eta), as term + log(factor). The factor is from 1 to
/// 2, so hundreds of rows can share one logarithm.
struct Cumulant {
  Vec term, factor;
};

RIDGELAB_END_TARGET_NAMESPACE

// Including a distribution here registers it.
#include "family/distributions/binomial-inl.h"
#include "family/distributions/gamma-inl.h"
#include "family/distributions/gaussian-inl.h"
#include "family/distributions/poisson-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

template <int number>
inline constexpr bool kRegistered = requires {
  Law<number>::facts;
};

/// The derivatives in eta of a row's log likelihood l, at a weight and a dispersion of 1.
struct Response {
  Mean mean;
  Vec variance;
  Vec score;        ///< l'.
  Vec information;  ///< -l'', or its expectation.
  Vec skew;         ///< -l''' under a canonical link, and otherwise 0.
};

/// A distribution under one link.
template <class Distribution, Link link>
struct Glm : Distribution {
  using G = LinkFunction<link>;
  static constexpr bool canonical = Distribution::facts.canonical == link;
  static constexpr bool linear = canonical && link == Link::identity;

  /// With r = y - mu and t = mu' / V, l' = r t and -l'' = mu' t - r t', whose expectation is mu' t
  /// (McCullagh and Nelder 1989, section 2.5). A canonical link has t = 1.
  [[nodiscard]] HWY_INLINE Response respond(Vec eta, Vec y, bool observed = false) const {
    const Mean mu = G::mean(eta, y);
    if constexpr (canonical) return {mu, mu.slope, mu.residual, mu.slope, mu.bend};
    const Vec variance = hn::Max(this->variance(mu), all(1e-250));
    const Vec inverse = all(1) / variance;
    const Vec t = mu.slope * inverse;
    const Vec t_slope = (mu.bend - mu.slope * t * this->variance_slope(mu)) * inverse;
    const Vec expected = mu.slope * t;
    return {mu, variance, mu.residual * t, observed ? expected - mu.residual * t_slope : expected,
            zero()};
  }

  [[nodiscard]] HWY_INLINE Vec unit_deviance(Vec eta, Vec y) const {
    return this->template deviance<G>(eta, y, G::mean(eta, y));
  }

  /// How far a change in the linear predictor moves a row toward its response without limit. A row
  /// whose response is inside the range has no such direction, and any change counts against it.
  static HWY_INLINE Vec toward_response(Vec change, Vec y) {
    constexpr double floor = Distribution::facts.floor;
    constexpr double ceiling = Distribution::facts.ceiling;
    Vec toward = hn::Neg(hn::Abs(change));
    if (ceiling < kInfinity) toward = hn::IfThenElse(y == all(ceiling), change, toward);
    return floor > -kInfinity ? hn::IfThenElse(y == all(floor), hn::Neg(change), toward) : toward;
  }

  static constexpr double longest_safe_step() {
    if constexpr (canonical) return Distribution::safe_step;
    return 0;
  }
};

/// Calls `use` with the family's `Glm`. It is compiled for every distribution under each of its
/// links, so one that lacks something that a kernel needs does not compile.
template <int number = 0, std::size_t place = 0, class Use>
HWY_INLINE void with_family(Family family, const Use& use) {
  if constexpr (!kRegistered<number>) {
    throw InputError("the family's distribution does not take its link");
  } else if constexpr (place == Law<number>::facts.links.size()) {
    with_family<number + 1>(family, use);
  } else {
    constexpr Link link = Law<number>::facts.links[place];
    if (family.number != number || family.link != link)
      return with_family<number, place + 1>(family, use);
    Glm<Law<number>, link> glm{};
    if constexpr (!Law<number>::facts.shape.empty()) glm.shape = family.shape;
    use(glm);
  }
}

template <int... numbers>
constexpr auto all_facts() {
  if constexpr (kRegistered<sizeof...(numbers)>) {
    return all_facts<numbers..., sizeof...(numbers)>();
  } else {
    return std::array{Law<numbers>::facts...};
  }
}

RIDGELAB_END_TARGET_NAMESPACE
