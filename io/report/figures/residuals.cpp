#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/report/figures/figures.h"

namespace ridgelab::report {
namespace {

/// The mean of each of `groups` runs of equal length in this order.
std::vector<double> group_means(const std::vector<double>& values,
                                const std::vector<std::size_t>& order, std::size_t groups) {
  std::vector<double> means(groups);
  std::vector<double> counts(groups);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::size_t group = i * groups / order.size();
    means[group] += (values[order[i]] - means[group]) / ++counts[group];
  }
  return means;
}

}  // namespace

void add_residual_figures(Figures& figures, const Result& result, const Table& table) {
  std::vector<double> fitted = table.numbers("fitted");
  std::vector<double> observed = table.numbers("observed");
  std::vector<double> residuals = table.numbers("residual");
  std::string caption;
  // Single outcomes of 0 and 1 would only draw two lines.
  const bool binary = io::family_of(result)->binary;
  if (binary) {
    const auto groups = std::min<std::size_t>(std::llround(std::sqrt(fitted.size())), 40);
    const std::vector<std::size_t> order = greatest(fitted, fitted.size());
    for (auto* values : {&fitted, &observed, &residuals}) {
      *values = group_means(*values, order, groups);
    }
    caption = fmt::format(
        " The rows are put in {} groups by their fitted value, and each point is a group's "
        "unweighted mean.",
        groups);
  }
  const std::string response = fact_text(result, "response");
  const std::string title = binary ? "Fitted probability" : "Fitted " + response;

  Figure errors{"residuals", "Residuals against fitted values",
                "A curve or a trend suggests a missing term." + caption};
  const auto [lowest, highest] = std::ranges::minmax(residuals);
  Plot around_zero(errors.canvas, Axis::linear(title, fitted),
                   Axis::linear("Residual (observed minus fitted)", {lowest, 0, highest}));
  scatter(errors.canvas, around_zero, fitted, residuals);
  around_zero.guide_at_y(0);

  Figure agreement{"observed", "Observed against fitted values",
                   "On the dashed line the two are equal." + caption};
  const Axis x = Axis::linear(title, fitted);
  const Axis y = Axis::linear(binary ? "Observed share of events" : "Observed " + response,
                              extent_of({{"", fitted, observed}}));
  const Plot equal(agreement.canvas, x, y, 300);
  scatter(agreement.canvas, equal, fitted, observed);
  equal.guide_equality();
  figures.insert(figures.end(), {std::move(errors), std::move(agreement)});
}

}  // namespace ridgelab::report
