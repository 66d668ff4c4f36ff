#pragma once

#include <limits>
#include <optional>
#include <span>

#include "ridgelab/names.h"

namespace ridgelab {

/// The g of g(mu) = eta, which ties the mean of the response to the linear predictor.
enum class Link { identity, logit, log, probit, cloglog, inverse, inverse_square };
template <>
struct Spelling<Link> {
  static constexpr auto what = "link";
  static constexpr std::array names{"identity", "logit",   "log",           "probit",
                                    "cloglog",  "inverse", "inverse_square"};
};

/// A distribution's parameter other than its mean and its dispersion.
struct ShapeParameter {
  /// What users call it. Empty if the distribution has none.
  std::string_view name;
  /// It lies strictly between these.
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
  /// Its value if none is given. With 0, it is estimated by maximum likelihood.
  double preset = 0;
  /// Its estimate is uncorrelated with the coefficients, so it adds nothing to their errors.
  bool orthogonal = true;
};

/// What there is to know of a distribution of the response, apart from its vector arithmetic. The
/// response has the variance phi V(mu) / w, where phi is the dispersion and w the row's weight.
struct Distribution {
  /// As users type it, as a sentence has it, and as R's family objects have it.
  std::string_view name, title, r_name;
  /// Those that it takes. The first is the default.
  std::span<const Link> links;
  /// The link under which the observed information is the expected information, if it takes that.
  std::optional<Link> canonical;
  ShapeParameter shape;
  /// What the exponential of a coefficient is under the log link.
  std::string_view ratios;

  /// The response is an event or a share of trials. It may then be given as labels, folds are
  /// stratified, and predictions are scored as probabilities.
  bool binary = false;
  /// Otherwise phi is 1, unless the data show more variance than that allows.
  bool estimates_dispersion = false;
  /// It has a quasi form, as in "quasipoisson".
  bool has_quasi = false;
  /// The ends of the range that a response can reach but a mean cannot. A fit that moves rows
  /// toward them for ever has separated the response.
  double floor = -std::numeric_limits<double>::infinity();
  double ceiling = std::numeric_limits<double>::infinity();
  /// Whether y is in range in a row of weight w, which is NaN if there are no weights. `fractional`
  /// is `Roles::fractional_counts`.
  bool (*accepts)(double y, double w, bool fractional);
  /// The range in words, and any advice for a response outside it.
  std::string_view range, advice;

  /// A row's term of -2 log likelihood that depends on none of the fit, phi and the shape.
  double (*constant)(double y, double w) = [](double, double) { return 0.0; };
  /// The other terms, for n rows of this total weight, at the phi that R's AIC uses.
  double (*misfit)(double deviance, double n, double weight) = [](double deviance, double, double) {
    return deviance;
  };
  /// scikit-learn's equivalent of the k in deviance + k |b|^2: its name and label, which are null
  /// if it has no such model, and its value.
  std::array<const char*, 2> sklearn{"sklearn_alpha", "scikit-learn alpha"};
  double (*sklearn_penalty)(double k, double weight) = [](double k, double weight) {
    return k / weight;
  };
};

/// Every distribution, in the order of their numbers.
std::span<const Distribution> distributions();

/// A distribution, a link and a shape. `from_name` makes any of them, from text such as "poisson"
/// or "binomial(link=logit)".
struct Family {
  /// The distribution's place among `distributions()`. It never changes: it seeds studies.
  int number = 0;
  Link link = Link::identity;
  /// Zero if there is none, or if it is yet to be estimated.
  double shape = 0;
  /// Only the mean and the variance function are assumed: the dispersion is always estimated, and
  /// counts need not be whole.
  bool quasi = false;
  /// The binomial under the logit link, extended to any number of classes. It has a linear
  /// predictor for each, so it has a solver of its own and none of the distribution's kernels.
  bool multinomial = false;

  static const Family gaussian, binomial, poisson;

  const Distribution& operator*() const { return distributions()[number]; }
  const Distribution* operator->() const { return &**this; }
  bool operator==(const Family&) const = default;
  /// This is the linear model, which least squares fits in one step.
  [[nodiscard]] bool linear() const { return *this == Family(); }
  [[nodiscard]] bool canonical() const { return (*this)->canonical == link; }
  /// A change in the units of y leaves the slopes as they are.
  [[nodiscard]] bool unit_free() const {
    return link != Link::identity && link != Link::inverse && link != Link::inverse_square;
  }
  [[nodiscard]] bool estimates_dispersion() const { return quasi || (*this)->estimates_dispersion; }
  [[nodiscard]] bool estimates_shape() const { return !(*this)->shape.name.empty() && shape == 0; }
  /// Whether y is in range; see `Distribution::accepts`.
  [[nodiscard]] bool accepts(double y, double w, bool fractional) const {
    return (*this)->accepts(y, w, fractional || quasi);
  }
  /// The word for its models: "linear", "logistic", "probit" or the distribution's title.
  [[nodiscard]] std::string_view model() const;
  /// What the exponentials of its coefficients are, such as "Odds ratios"; empty if nothing.
  [[nodiscard]] std::string_view ratios() const;
};

inline constexpr Family Family::gaussian{};
inline constexpr Family Family::binomial{1, Link::logit};
inline constexpr Family Family::poisson{2, Link::log};

/// A type that `from_name` reads and `name_of` writes.
template <class T>
concept Named = std::is_enum_v<T> || std::is_same_v<T, Family>;

template <>
std::vector<std::string> names_of<Family>();
std::string name_of(Family family);
template <>
Family from_name<Family>(std::string_view name);

}  // namespace ridgelab
