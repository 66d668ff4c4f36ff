#pragma once

#include <vector>

#include "base/numbers.h"
#include "formula/syntax.h"
#include "ridgelab/frame.h"

namespace ridgelab::formula {

/// Says which row comes some steps before each row.
class EarlierRows {
 public:
  static constexpr Index kNone = -1;

  virtual ~EarlierRows() = default;
  [[nodiscard]] virtual std::vector<Index> by(Index steps) = 0;
};

/// A formula over the numeric columns of a frame, for each row. `lag(x)`, `lag(x, steps)` and
/// `diff(x)` need `earlier`. A row that lacks something it needs is missing; any other row without
/// a finite value is an error.
Column compute_column(const Expr& expr, const Frame& frame, EarlierRows* earlier = nullptr);

}  // namespace ridgelab::formula
