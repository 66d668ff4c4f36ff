#include "io/report/figures/figures.h"

#include <fmt/format.h>

namespace ridgelab::report {

Figures figures_of(const Result& result, const Background& background) {
  Figures figures;
  add_collinearity_figures(figures, result);
  add_coefficient_figures(figures, result);
  add_path_figures(figures, result, background);
  add_residual_figures(figures, result, background);
  add_comparison_figures(figures, result);
  add_study_figures(figures, result);
  add_score_figure(figures, result);
  add_reproduction_figures(figures, result);
  return figures;
}

std::string shown_of(std::size_t shown, std::size_t all, std::string_view which) {
  return shown < all ? fmt::format(" Of {}, the {} {} are shown.", all, shown, which) : "";
}

}  // namespace ridgelab::report
