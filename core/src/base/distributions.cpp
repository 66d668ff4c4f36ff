#include "base/distributions.h"

// With constexpr tables, Boost copies all 171 factorials to the stack each time that it needs one,
// which is half the cost of a p-value. Without them, the table is static.
#include <boost/math/tools/config.hpp>
#undef BOOST_MATH_HAVE_CONSTEXPR_TABLES
#undef BOOST_MATH_CONSTEXPR_TABLE_FUNCTION
#define BOOST_MATH_CONSTEXPR_TABLE_FUNCTION

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>

#include "ridgelab/text.h"

namespace ridgelab {
namespace {

namespace math = boost::math;
/// NaN in, NaN out; and no slow long doubles.
using Quiet = math::policies::policy<math::policies::domain_error<math::policies::ignore_error>,
                                     math::policies::overflow_error<math::policies::ignore_error>,
                                     math::policies::promote_double<false>>;
using StudentT = math::students_t_distribution<double, Quiet>;

}  // namespace

double t_quantile(double probability, double df) { return quantile(StudentT(df), probability); }

double t_two_sided(double t, double df) { return 2 * cdf(StudentT(df), -std::abs(t)); }

double chi_squared_quantile(double probability, double df) {
  return quantile(math::chi_squared_distribution<double, Quiet>(df), probability);
}

double f_quantile(double probability, double df1, double df2) {
  return quantile(math::fisher_f_distribution<double, Quiet>(df1, df2), probability);
}

double f_upper_tail(double f, double df1, double df2) {
  if (std::isinf(df2)) return math::gamma_q(df1 / 2, f * df1 / 2, Quiet());
  return math::ibeta(df2 / 2, df1 / 2, df2 / (df2 + df1 * f), Quiet());
}

double skewed_quantile(double z, double skewness) {
  const double root = 1 + skewness * z / 6 - skewness * skewness / 36;
  return 2 / skewness * (root * root * root - 1);
}

double beta_cdf(double x, double a, double b) { return math::ibeta(a, b, x, Quiet()); }

double log_gamma(double x) { return math::lgamma(x, Quiet()); }

void check_level(double level) {
  if (!(level > 0 && level < 1))
    refuse("the level of an interval is between 0 and 1, such as 0.95, not {}", level);
}

double stirling_remainder(double x) {
  const auto exact = [](double z) { return z > 0 ? log_gamma(z + 1) - z * std::log(z) + z : 0; };
  static const auto small = [&] {
    std::array<double, 64> values{};
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = exact(static_cast<double>(i));
    return values;
  }();
  const auto whole = static_cast<std::size_t>(std::clamp(x, 0.0, 63.0));
  return static_cast<double>(whole) == x ? small[whole] : exact(x);
}

double interval_multiplier(double level, double df) {
  check_level(level);
  // The intervals of a fit nearly always share their level and their degrees of freedom.
  thread_local struct { double level, df, multiplier; } last{};
  if (level != last.level || df != last.df)
    last = {level, df, std::isnan(df) ? df : t_quantile((1 + level) / 2, df)};
  return last.multiplier;
}

}  // namespace ridgelab
