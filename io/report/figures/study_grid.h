#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/report/drawing/charts.h"
#include "ridgelab/result.h"

namespace ridgelab::report {

/// A study's results, by method and cell.
struct StudyGrid {
  struct DesignFactor {
    /// The column's name.
    std::string name;
    /// Numbers ascend, and words keep the study's order.
    std::vector<std::string> levels;
    std::vector<std::size_t> level_of_cell;
  };

  explicit StudyGrid(const Result& result);

  /// A track for each method, best mean rank first, with a value for each cell.
  [[nodiscard]] std::vector<Track> tracks(const std::string& column) const;

  const Table& results;
  /// The column that methods are ranked on.
  std::string loss;
  std::size_t cells = 0;
  std::vector<std::string> methods;
  /// Those that vary, the slowest first.
  std::vector<DesignFactor> factors;
};

}  // namespace ridgelab::report
