#pragma once

#include "inference/row_sums.h"

namespace ridgelab {

/// Some rows of a linear model that parts on other machines send with their summaries. A part
/// cannot know where it starts, so they are not the sample that the whole data would have. They can
/// only show that there is nothing to find, which saves a pass.
struct CarriedRows {
  /// A row's priority, and then its weighted [1 X y]. The least priorities are kept.
  Matrix rows;

  static CarriedRows of(const Design& part, Index index);
  void add(const CarriedRows& more);
  /// The answer to a first look at the residuals, if these rows are enough for it.
  [[nodiscard]] std::optional<RowSums> answer(const RowQuery& query, const Run& run) const;
};

}  // namespace ridgelab
