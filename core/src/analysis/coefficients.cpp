#include "analysis/coefficients.h"

#include "analysis/shared.h"
#include "base/distributions.h"
#include "ridgelab/text.h"

namespace ridgelab {

using Role = Series::Role;

Table coefficient_table(const Coefficients& found, double level) {
  const Index size = found.estimates.size();
  Vector low(size);
  Vector high(size);
  Vector p_values(size);
  for (Index j = 0; j < size; ++j) {
    const double df = found.df[j];
    double t = found.center[j] / found.spread[j];
    const double margin = interval_multiplier(level, df) * found.spread[j];
    low[j] = found.center[j] - margin;
    high[j] = found.center[j] + margin;
    if (found.profile != nullptr && std::isfinite(low[j])) {
      // The profile gives the shape, and the covariance in use the scale. Under clustered or
      // unequal variances, that is Rao and Scott's (1984) adjustment of the likelihood ratio.
      const Vector combination = found.combinations.row(j);
      low[j] = found.center[j] + found.profile->change_at(combination, -margin);
      high[j] = found.center[j] + found.profile->change_at(combination, margin);
      t = found.profile->distance(combination, -found.center[j]) / found.spread[j];
    }
    p_values[j] = std::isfinite(t) && !std::isnan(df) ? t_two_sided(t, df) : kNaN;
  }
  Table table{.name = "coefficients", .title = "Coefficients"};
  table.columns.reserve(10);
  table.columns.push_back(text_series("term", found.names));
  const auto add = [&](const char* name, const Vector& values, const std::string& group, Role role,
                       const char* label_in_group = "") {
    Series& column = table.columns.emplace_back(real_series(name, values, role));
    column.group = group;
    // The group says whose it is, and two groups side by side need short headings.
    if (!group.empty()) column.label = label_in_group;
  };
  const auto add_tests = [&](const std::string& group) {
    add("conf_low", low, group, Role::lower);
    add("conf_high", high, group, Role::upper);
    add("p_value", p_values, group, Role::p_value);
    if (found.own_df) add("df", found.df, group, Role::other);
  };
  add("estimate", found.estimates, found.own_heading, Role::estimate);
  add("std_error", found.errors, found.own_heading, Role::other, "SE");
  if (!found.borrowed) add_tests(found.own_heading);
  add("standardized", found.standardized, found.own_heading, Role::standardized);
  // There are no groups if the method is itself least squares or ML.
  const Role unbiased = found.unbiased_heading.empty() ? Role::duplicate : Role::other;
  add("unbiased", found.unbiased, found.unbiased_heading, unbiased, "Estimate");
  add("unbiased_std_error", found.unbiased_errors, found.unbiased_heading, unbiased, "SE");
  if (found.borrowed) add_tests(found.unbiased_heading);
  return table;
}

Table ratio_table(const Table& coefficients, Family family) {
  Table table{"ratios", std::string(family.ratios())};
  for (Series column : coefficients.columns) {
    if (column.name.ends_with("std_error") || column.name == "standardized" || column.name == "df")
      continue;
    for (double& value : column.numbers)
      value = column.role == Role::p_value ? value : std::exp(value);
    table.columns.push_back(std::move(column));
  }
  return table;
}

Table covariance_table(std::string name, std::string title, const std::vector<std::string>& names,
                       const Matrix& factor, const Vector& known) {
  Table table{
      .name = std::move(name), .title = std::move(title), .columns = {text_series("term", names)}};
  Matrix covariance = gram(factor.transpose());
  if (factor.cols() == 0) covariance.setConstant(kNaN);
  const Vector mask = known.array().isNaN().select(known, 1);
  for (Index j = 0; j < covariance.cols(); ++j)
    add_users_column(table, names[j], mask[j] * mask.cwiseProduct(covariance.col(j)));
  return table;
}

void note_outside_intervals(const Table& coefficients, const std::string& unbiased,
                            std::vector<Note>& notes) {
  const std::vector<double>& estimates = coefficients.numbers("estimate");
  const std::vector<double>& low = coefficients.numbers("conf_low");
  const std::vector<double>& high = coefficients.numbers("conf_high");
  std::vector<std::string> outside;
  for (std::size_t j = 0; j < estimates.size(); ++j) {
    const double slack = 1e-9 * std::abs(estimates[j]);
    if (estimates[j] + slack < low[j] || estimates[j] - slack > high[j])
      outside.push_back(coefficients.texts("term")[j]);
  }
  if (outside.empty()) return;
  add_note(notes, "outside_interval",
           "For {}, the estimate lies outside the interval, which is that of {}: shrinkage has "
           "moved it further than the data alone would support.",
           listed(outside), unbiased);
}

}  // namespace ridgelab
