#pragma once

#include <string>
#include <vector>

#include "data/dataset.h"
#include "spectrum/spectrum.h"

namespace ridgelab {

/// Belsley, Kuh and Welsch's (1980) table for columns of unit length.
struct Conditioning {
  Vector eigenvalues;  ///< Descending; 0 for an exact dependence.
  Vector indices;
  /// The share of each column's variance (a column here) that is due to each component (a row).
  Matrix proportions;
};

/// The predictors that vary, with factors as indicators, weighted as the model weights them.
struct Collinearity {
  Collinearity(const Dataset& dataset, const Decomposer& decomposer, const Spectrum& spectrum);

  /// Fox and Monette's (1992) generalised VIF of these columns, which for one column is the VIF.
  [[nodiscard]] double inflation(const std::vector<Index>& columns) const;
  /// The places of a term's columns among those that vary.
  [[nodiscard]] std::vector<Index> columns_of(std::size_t term) const;

  std::vector<std::string> names;
  std::vector<int> terms;
  Matrix correlations;
  /// Q over the root of lambda, whose rows give the inverse of the correlations.
  Matrix inverse_root;
  /// Whether each column is part of an exact dependence.
  Eigen::ArrayX<bool> dependent;
  Conditioning centered;
  /// With the intercept first, if there is one.
  Conditioning uncentered;
};

}  // namespace ridgelab
