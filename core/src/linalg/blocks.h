#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "linalg/matrix.h"
#include "simd/blocks.h"

namespace ridgelab {

/// The columns of large factors, which blocks leave out. Let D be what a block holds, padded, and
/// let F have D's first column in the place of each of a row's levels and zeros elsewhere. The
/// whole matrix is then [D F] `map`, and scaling a row of D scales that row of the whole.
struct LevelColumns {
  struct Factor {
    simd::Source codes;
    Index first;  ///< The column of [D F] for code 0.
  };
  /// The one with the most levels is last.
  std::vector<Factor> factors;
  Matrix map;
};

/// A tall matrix that can be read again and again, a block of rows at a time and from any thread.
struct BlockSource {
  Index cols = 0;  ///< Those that a block holds.
  Index blocks = 0;
  Index block_rows = 0;  ///< The most in one block.
  std::function<void(Index block, Panels& rows)> read;
  /// If set, adds the cache lines that reading a block will need.
  std::function<void(Index block, std::vector<const double*>& lines)> foresee;
  /// Other columns that are read to make a block.
  Index depth = 0;
  /// If set, `rows_of` says where a block's codes are.
  const LevelColumns* levels = nullptr;
  std::function<std::span<const Index>(Index block)> rows_of;

  /// Of the whole matrix.
  [[nodiscard]] Index width() const { return levels == nullptr ? cols : levels->map.cols(); }
  /// For each factor, the column of [D F] that each of a block's rows has.
  [[nodiscard]] std::vector<std::vector<Index>> places(Index block) const;
};

/// Runs of blocks that one thread takes at a time. They depend on the source alone, so that sums
/// come out the same with any number of threads.
class Tasks {
 public:
  Tasks(const BlockSource& source, Index least_blocks);

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Index begin(Index task) const { return task * blocks_ / count_; }

 private:
  Index blocks_;
  Index count_;
};

/// Calls `visit(block)` for each block, on threads if the source is large.
void for_each_index(const BlockSource& source, const Run& run,
                    const std::function<void(Index)>& visit);

/// The same, with the block's rows read: `visit(block, rows)`.
void for_each_block(const BlockSource& source, const Run& run,
                    const std::function<void(Index, Panels&)>& visit);

/// The product of a source and a matrix, any rows that the matrix lacks being zero.
BlockSource times(BlockSource source, const Matrix& right);

/// A vector to multiply the blocks of one source by, any values that it lacks being zero.
class BlockVector {
 public:
  BlockVector(const BlockSource& source, const Vector& x);

  /// Over the columns that a block holds.
  [[nodiscard]] const double* held() const { return x_.data(); }
  /// Adds the part of the product that is due to the other columns.
  void add_levels(const BlockSource& source, Index block, const Panels& rows, double* out) const;
  void multiply(const BlockSource& source, Index block, const Panels& rows, double* out) const;

 private:
  Buffer x_;
};

}  // namespace ridgelab
