// The measures that R's mctest and multiColl report, by their published formulas.

#include <cmath>

#include "base/distributions.h"
#include "diagnose/tables.h"

namespace ridgelab {

Table overall_measures(const Collinearity& x, double n, const Explained& y) {
  const Vector& lambda = x.centered.eigenvalues;
  const auto p = static_cast<double>(x.names.size());
  const double log_determinant = lambda.array().log().sum();
  Table table{"measures", "Overall measures"};
  const auto add = [&](const char* name, double value, double threshold, bool when_above = true) {
    table.add({Field("measure", name).as(Series::Role::keyword),
               {"value", value},
               {"threshold", threshold},
               {"flagged", when_above ? value > threshold : value < threshold}});
  };
  add("determinant", std::exp(log_determinant), 0.01, false);
  add("farrar_glauber", -(n - 1 - (2 * p + 5) / 6) * log_determinant,
      chi_squared_quantile(0.95, p * (p - 1) / 2));
  add("red", std::sqrt(std::max(0.0, lambda.squaredNorm() - p) / (p * (p - 1))), 0.5);
  add("sum_inverse_eigenvalues", lambda.cwiseInverse().sum(), 5 * p);
  if (y.losses.size() > 0) add("theil", y.r_squared - y.losses.sum(), 0.5);
  add("condition_number", x.uncentered.indices.maxCoeff(), 30);
  add("centered_condition_number", x.centered.indices.maxCoeff(), 30);
  return table;
}

Table term_measures(const Collinearity& x, double n, const Explained& y, const Vector& variation) {
  const Index count = std::ssize(x.names);
  const auto p = static_cast<double>(count);
  const Vector vifs = Vector::NullaryExpr(count, [&](Index j) { return x.inflation({j}); });
  const Vector r_squared = 1 - vifs.array().inverse();
  const double critical = f_quantile(0.95, p - 1, n - p);
  Table table{"term_measures", "Measures for each predictor"};
  for (Index j = 0; j < count; ++j) {
    const double vif = vifs[j];
    const double wi = (vif - 1) * (n - p) / (p - 1);
    table.add({{"term", x.names[j]},
               {"r_squared", r_squared[j]},
               {"wi", wi},
               {"wi_significant", wi > critical},
               {"fi", p > 2 ? (vif - 1) * (n - p + 1) / (p - 2) : kNaN},
               {"leamer", 1 / std::sqrt(vif)},
               {"ind1", (p - 1) / (n - p) / vif},
               {"ind2", r_squared[j] / r_squared.mean()},
               {"stewart", vif * (1 + 1 / (variation[j] * variation[j]))},
               {"cv", variation[j]}});
    if (y.losses.size() == 0) continue;
    table.extend({{"cvif", vif * (1 - y.r_squared) / (1 - y.correlations.squaredNorm())},
                  {"klein", r_squared[j] > y.r_squared}});
  }
  return table;
}

}  // namespace ridgelab
