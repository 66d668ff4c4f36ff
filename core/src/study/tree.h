#pragma once

#include <map>
#include <vector>

#include "study/plan.h"

namespace ridgelab {

/// The sums of finished blocks. Two pieces merge only with each other, as the halves of a node of a
/// binary tree over the blocks, so the order in which they arrive cannot change a digit.
class Tree {
 public:
  explicit Tree(const StudyPlan& plan) : plan_(plan), cells_(plan.cells.size()) {}

  /// Throws `InputError` for a piece that is not of this study, or that overlaps another.
  void add(Tally::Piece piece);
  [[nodiscard]] Tally tally() const;

  [[nodiscard]] bool has(std::size_t cell, std::int64_t block) const;
  /// How many blocks the cell should have next. With a target precision that doubles until the
  /// blocks so far meet it.
  [[nodiscard]] std::int64_t wanted(std::size_t cell) const;
  /// How many blocks the cell has.
  [[nodiscard]] std::int64_t done(std::size_t cell) const;
  [[nodiscard]] MomentLayout::CellSums sums_of(std::size_t cell) const;
  [[nodiscard]] bool precise(const MomentLayout::CellSums& sums) const;

 private:
  const StudyPlan& plan_;
  /// Each cell's pieces, by their first block.
  std::vector<std::map<std::int64_t, Tally::Piece>> cells_;
};

}  // namespace ridgelab
