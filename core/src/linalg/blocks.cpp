#include "linalg/blocks.h"

#include <bit>
#include <cassert>

#include "ridgelab/parallel.h"
#include "simd/products.h"

namespace ridgelab {

Tasks::Tasks(const BlockSource& source, Index least_blocks) : blocks_(source.blocks) {
  constexpr Index least_cells = 1 << 16;
  constexpr Index most = 64;
  const Index each = std::max(
      least_blocks, ceil_div(least_cells, source.block_rows * (source.cols + source.depth) + 1));
  count_ = static_cast<Index>(
      std::bit_floor(static_cast<std::size_t>(std::clamp<Index>(blocks_ / each, 1, most))));
}

void for_each_index(const BlockSource& source, const Run& run,
                    const std::function<void(Index)>& visit) {
  const Tasks tasks(source, 1);
  parallel_for(run, tasks.count(), [&](Index task, int /*worker*/) {
    for (Index block = tasks.begin(task); block < tasks.begin(task + 1); ++block) visit(block);
  });
}

void for_each_block(const BlockSource& source, const Run& run,
                    const std::function<void(Index, Panels&)>& visit) {
  const Tasks tasks(source, 1);
  std::vector<Panels> spaces(worker_count(run, tasks.count()));
  parallel_for(run, tasks.count(), [&](Index task, int worker) {
    Panels& rows = spaces[worker];
    if (rows.cols() == 0) rows = Panels(source.block_rows, source.cols);
    for (Index block = tasks.begin(task); block < tasks.begin(task + 1); ++block) {
      source.read(block, rows);
      assert(rows.rows() <= source.block_rows && rows.cols() == source.cols);
      visit(block, rows);
    }
  });
}

BlockSource times(BlockSource source, const Matrix& right) {
  assert(right.rows() <= source.width());
  struct Operands {
    BlockSource left;
    Panels held, all;
  };
  BlockSource result{right.cols(), source.blocks, source.block_rows};
  result.depth = source.cols + source.depth;
  const auto both = std::make_shared<Operands>(Operands{std::move(source)});
  if (const ImplicitColumns* implicit = both->left.implicit) {
    const Matrix all = implicit->map(right);
    both->held = to_panels(all.topRows(both->left.cols));
    both->all = to_panels(all);
  } else {
    both->held = to_panels(right);
  }
  result.read = [both](Index block, Panels& out) {
    const BlockSource& left = both->left;
    Panels rows = Panels::unfilled(left.block_rows, left.cols);
    left.read(block, rows);
    simd::multiply(rows, both->held, out);
    if (left.implicit != nullptr)
      left.implicit->add_product({rows, left.rows_of(block)}, both->all, out);
  };
  return result;
}

BlockVector::BlockVector(const BlockSource& source, const Vector& x)
    : x_(source.implicit == nullptr ? to_buffer(x) : to_buffer(source.implicit->map(x))) {
  x_.resize(std::max<std::size_t>(x_.size(), padded(source.cols)));
}

const double* BlockVector::implicit_part(const BlockSource& source, Index block, const Panels& rows,
                                         Buffer& space) const {
  if (source.implicit == nullptr) return nullptr;
  space.assign(source.block_rows, 0);
  source.implicit->add_product({rows, source.rows_of(block)}, held(), space.data());
  return space.data();
}

void BlockVector::multiply(const BlockSource& source, Index block, const Panels& rows,
                           double* out) const {
  simd::times_vector(rows, held(), out);
  if (source.implicit != nullptr)
    source.implicit->add_product({rows, source.rows_of(block)}, held(), out);
}

}  // namespace ridgelab
