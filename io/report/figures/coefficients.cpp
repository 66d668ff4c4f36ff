#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/report/figures/figures.h"

namespace ridgelab::report {
namespace {

/// What standardises each of these coefficients, or nothing if an estimate of 0 hides that.
std::vector<double> standardizers_of(const Table& table, const std::vector<std::size_t>& rows) {
  std::vector<double> factors(table.rows());
  for (const std::size_t i : rows) {
    const double estimate = table.numbers("estimate")[i];
    if (estimate == 0 && std::abs(table.numbers("unbiased")[i]) > 0) return {};
    if (estimate != 0) factors[i] = table.numbers("standardized")[i] / estimate;
  }
  return factors;
}

/// With no `factors`, in the data's own units.
Figure with_intervals(Figure figure, const Result& result, std::vector<std::size_t> rows,
                      const std::vector<double>& factors) {
  const Table& table = result.table("coefficients");
  const auto column = [&](std::string_view name) {
    std::vector<double> values = table.numbers(name);
    for (std::size_t i = 0; i < factors.size(); ++i) values[i] *= factors[i];
    return values;
  };
  std::vector<Track> tracks{{fact_text(result, "method"), column("estimate")}};
  const Series& unbiased = *table.find("unbiased");
  if (any_number(unbiased.numbers) && unbiased.role != Series::Role::duplicate) {
    tracks.push_back({unbiased.group.empty() ? "Unshrunk" : unbiased.group, column("unbiased")});
  }
  if (any_number(table.numbers("conf_low"))) {
    Track& owner = io::borrows_intervals(result) ? tracks.back() : tracks.front();
    owner.lows = column("conf_low");
    owner.highs = column("conf_high");
    const std::string level = number_label(100 * result.fact("level"), 6);
    figure.caption +=
        fmt::format(" Each line is the {}% interval of the point that it runs through.", level);
    // The legend names their owner, because a figure's file has no caption.
    owner.name += fmt::format(", with {}% interval", level);
  }

  figure.caption += shown_of(kMostRows, rows.size(), "largest");
  std::vector<double> sizes = picked(tracks[0].values, rows);
  for (double& size : sizes) size = std::abs(size);
  rows = picked(rows, greatest(sizes, kMostRows));
  std::ranges::sort(rows);
  std::vector<std::string> labels = table.texts("term");
  if (const Series* classes = table.find("class")) {
    for (const std::size_t i : rows)
      labels[i] = fmt::format("{}: {}", classes->texts[i], labels[i]);
  }
  dot_chart(figure.canvas, factors.empty() ? "Coefficient" : "Standardised coefficient", labels,
            rows, std::move(tracks), 0);
  return figure;
}

}  // namespace

void add_coefficient_figures(Figures& figures, const Result& result) {
  const Table& table = result.table("coefficients");
  std::vector<std::size_t> slopes;
  std::vector<std::size_t> levels;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    if (table.texts("term")[i] == kIntercept || std::isnan(table.numbers("estimate")[i])) continue;
    (std::isnan(table.numbers("standardized")[i]) ? levels : slopes).push_back(i);
  }
  if (!slopes.empty()) {
    figures.push_back(with_intervals({"coefficients", "Coefficients"}, result, slopes,
                                     standardizers_of(table, slopes)));
  }
  if (!levels.empty()) {
    figures.push_back(with_intervals(
        {"levels", "Coefficients in the data's units", "These terms have no standardised form."},
        result, levels, {}));
  }
}

}  // namespace ridgelab::report
