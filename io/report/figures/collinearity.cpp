#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/numbers.h"
#include "io/report/drawing/canvas.h"
#include "io/report/figures/figures.h"

namespace ridgelab::report {
namespace {

Figure vif_bars(const Table& terms) {
  constexpr double high = 10;
  const bool factors = terms.find("vif_per_df") != nullptr;
  const std::vector<double>& vifs = terms.numbers(factors ? "vif_per_df" : "vif");
  const std::vector<std::size_t> rows = greatest(vifs, kMostRows);
  Figure figure{"vif", "Variance inflation",
                "Each bar is how many times a coefficient's variance exceeds what it would be with "
                "uncorrelated predictors. The dashed line is the customary limit of 10." +
                    shown_of(rows.size(), vifs.size(), "largest")};
  std::vector<double> extent{1, 3 * high};
  // The extra fifth is room for the numbers.
  for (const double vif : vifs) extent.push_back(std::pow(vif, 1.2));
  Axis axis = Axis::logarithmic(factors ? "VIF for each degree of freedom" : "VIF", extent);
  axis.low = 1;
  Canvas& canvas = figure.canvas;
  Plot plot(canvas, axis, Axis::categories("", picked(terms.texts("term"), rows)),
            height_of_rows(rows.size()));
  plot.guide_at_x(high);
  const double size = std::min(11.0, (plot.y(0.5) - plot.y(-0.5)) / 1.2);
  double at = 0;
  for (const double vif : picked(vifs, rows)) {
    canvas.fill({{plot.x(1), plot.y(at - 0.36), plot.x(vif), plot.y(at + 0.36)}},
                kPens[vif >= high ? 1 : 0].colour);
    if (std::isinf(vif)) {
      canvas.text({plot.x(vif) - 4, plot.y(at)}, "infinite",
                  {Lettering::Anchor::end, size, "#ffffff"});
    } else {
      const std::string label = std::isnan(vif) ? "undefined" : number_label(vif, 3);
      double left = plot.x(std::fmax(vif, 1)) + 4;
      // The guide is not to strike through it.
      if (vif < high && left + text_width(label, size) > plot.x(high)) left = plot.x(high) + 4;
      canvas.text({left, plot.y(at)}, label, {.size = size});
    }
    ++at;
  }
  return figure;
}

/// From blue through white to red.
std::string correlation_colour(double r) {
  if (std::isnan(r)) return "#bbbbbb";
  const auto end = r < 0 ? std::array{20, 85, 160} : std::array{170, 35, 25};
  std::string colour = "#";
  for (const int full : end) {
    colour += fmt::format("{:02x}", std::lround(std::lerp(250, full, std::min(1.0, std::abs(r)))));
  }
  return colour;
}

void add_colour_bar(Canvas& canvas) {
  constexpr double step = 10;
  const double middle = kFigureWidth - 16 - 10.5 * step;
  for (int tenth = -10; tenth <= 10; ++tenth) {
    const double x = middle + tenth * step;
    canvas.fill({{x - step / 2, canvas.bottom, x + step / 2, canvas.bottom + 10}},
                correlation_colour(tenth / 10.0));
    if (tenth % 5 != 0) continue;
    canvas.text({x, canvas.bottom + 19}, number_label(tenth / 10.0, 2),
                {Lettering::Anchor::middle, 11});
  }
  canvas.text({middle - 11.5 * step, canvas.bottom + 5}, "Correlation", {Lettering::Anchor::end});
  canvas.bottom += 28;
}

Figure heat_map(const Table& table) {
  const auto correlation = [&](std::size_t i, std::size_t j) {
    return table.columns[j + 1].numbers[i];
  };
  std::vector<double> strongest(table.rows());
  for (std::size_t j = 0; j < table.rows(); ++j) {
    for (std::size_t i = 0; i < table.rows(); ++i) {
      if (i != j) strongest[j] = std::fmax(strongest[j], std::abs(correlation(i, j)));
    }
  }
  std::vector<std::size_t> kept = greatest(strongest, 60);
  std::ranges::sort(kept);
  Figure figure{"correlations", "Correlations between the predictors",
                "Three or more predictors can be nearly dependent though no pair of them is." +
                    shown_of(kept.size(), table.rows(), "with the strongest correlations")};
  Canvas& canvas = figure.canvas;
  add_colour_bar(canvas);
  const Axis names = Axis::categories("", picked(table.texts("term"), kept));
  const Plot plot(canvas, names, names, std::min(560.0, 40 * static_cast<double>(kept.size())));
  const double room = plot.x(0.5) - plot.x(-0.5);
  const double size = std::min(kFontSize, room / 3.1);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    for (std::size_t j = 0; j < kept.size(); ++j) {
      const double r = correlation(kept[i], kept[j]);
      const Point at{static_cast<double>(j), static_cast<double>(i)};
      canvas.fill(
          {{plot.x(at.x - 0.48), plot.y(at.y - 0.48), plot.x(at.x + 0.48), plot.y(at.y + 0.48)}},
          correlation_colour(r));
      if (size < 9 || i == j) continue;
      std::string label = io::with_decimals(r, room > 50 ? 3 : 2);
      if (label.starts_with('-')) label.replace(0, 1, "−");
      canvas.text(plot.at(at.x, at.y), label,
                  {Lettering::Anchor::middle, size, std::abs(r) > 0.7 ? "#ffffff" : kInk});
    }
  }
  return figure;
}

}  // namespace

void add_collinearity_figures(Figures& figures, const Result& result) {
  figures.push_back(vif_bars(result.table("terms")));
  const Table* pairs = result.find("correlations");
  if (pairs != nullptr && pairs->rows() > 1) figures.push_back(heat_map(*pairs));
}

}  // namespace ridgelab::report
