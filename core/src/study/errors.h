#pragma once

#include <string>

#include "linalg/matrix.h"
#include "random/random.h"
#include "ridgelab/names.h"

namespace ridgelab {

struct Population;

/// What the variance of heteroscedastic errors follows.
enum class VariancePattern {
  first,     ///< The log variance is `strength` times the standardised first predictor.
  size,      ///< The standard deviation is |x1 - mean|^strength.
  leverage,  ///< It is h^strength, for the row's leverage h.
  weakest,   ///< It is |u - mean|^strength, for the row's score u on the last principal component.
};
template <>
struct Spelling<VariancePattern> {
  static constexpr auto what = "pattern";
  static constexpr std::array names{"first", "size", "leverage", "weakest"};
};

/// The errors of a cell's linear model. They are drawn from `law`, and then scaled by any pattern
/// but the first, or mixed with those of their group.
struct CellErrors {
  simd::ErrorLaw law;
  VariancePattern pattern = VariancePattern::first;
  double strength = 0;
  /// How many groups there are, each a run of rows; 0 if there are none.
  Index groups = 0;
  /// The correlation of two rows of a group, in their errors and in each random predictor.
  double icc = 0;

  [[nodiscard]] bool patterned() const { return pattern != VariancePattern::first; }
  [[nodiscard]] bool serial() const { return law.kind == simd::ErrorLaw::Kind::ar1; }
  /// Whether the errors are independent and normal, with one variance.
  [[nodiscard]] bool is_iid_normal() const {
    return law.kind == simd::ErrorLaw::Kind::normal && !tied_to_rows();
  }
  /// Whether the errors depend on the predictors of their own rows.
  [[nodiscard]] bool tied_to_rows() const {
    return law.kind == simd::ErrorLaw::Kind::heteroscedastic || patterned() || groups > 0;
  }
  [[nodiscard]] Index group_of(Index row, Index n) const { return row * groups / n; }
};

CellErrors parse_errors(const std::string& text, const Population& population, bool intercept);

}  // namespace ridgelab
