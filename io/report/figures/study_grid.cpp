#include "io/report/figures/study_grid.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "io/report/lookup.h"
#include "io/tables/cells.h"

namespace ridgelab::report {
namespace {

StudyGrid::DesignFactor factor_of(const Series& series,
                                  const std::vector<std::size_t>& first_rows) {
  StudyGrid::DesignFactor factor{series.name};
  const auto level_in = [&](std::size_t row) {
    const std::string text = io::cell_of(series, row, 6).text;
    return place_among(factor.levels, text.empty() ? "other" : text);
  };
  for (const std::size_t cell : least(picked(series.numbers, first_rows), first_rows.size())) {
    level_in(first_rows[cell]);
  }
  for (const std::size_t row : first_rows) factor.level_of_cell.push_back(level_in(row));
  return factor;
}

std::size_t runs_of(const StudyGrid::DesignFactor& factor) {
  std::vector<std::size_t> levels = factor.level_of_cell;
  return std::unique(levels.begin(), levels.end()) - levels.begin();
}

}  // namespace

StudyGrid::StudyGrid(const Result& result)
    : results(result.table("results")),
      loss(fact_text(result, "rank_by")),
      methods(result.table("ranking").texts("method")) {
  const std::vector<double>& cell = results.numbers("cell");
  std::vector<std::size_t> first_rows;
  for (std::size_t row = 0; row < cell.size(); ++row) {
    if (row == 0 || cell[row] != cell[row - 1]) first_rows.push_back(row);
  }
  cells = first_rows.size();
  std::istringstream names(fact_text(result, "factors"));
  for (std::string name; std::getline(names, name, ',');) {
    if (const Series* series = results.find(name))
      factors.push_back(factor_of(*series, first_rows));
  }
  std::ranges::stable_sort(factors, {}, runs_of);
}

std::vector<Track> StudyGrid::tracks(const std::string& column) const {
  const std::vector<std::string>& names = results.texts("method");
  const std::vector<double>& values = results.numbers(column);
  const std::size_t in_a_cell = results.rows() / cells;
  std::vector<Track> all;
  for (const std::string& method : methods) {
    Track& track = all.emplace_back(Track{method});
    const std::size_t first = std::ranges::find(names, method) - names.begin();
    for (std::size_t row = first; row < values.size(); row += in_a_cell) {
      track.values.push_back(values[row]);
    }
    track.values.resize(cells, std::nan(""));
  }
  return all;
}

}  // namespace ridgelab::report
