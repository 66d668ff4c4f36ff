#include "linalg/blocks.h"

#include <bit>

#include "ridgelab/parallel.h"
#include "simd/products.h"

namespace ridgelab {
namespace {

Matrix over_levels(const LevelColumns& levels, const MatrixView& right) {
  return product(levels.map.leftCols(right.rows()), right);
}

}  // namespace

std::vector<std::vector<Index>> BlockSource::places(Index block) const {
  if (levels == nullptr) return {};
  const std::span<const Index> rows = rows_of(block);
  std::vector<std::vector<Index>> all;
  for (const auto& [codes, first] : levels->factors) {
    std::vector<Index>& own = all.emplace_back(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
      own[i] = first + static_cast<Index>(codes[rows[i]]);
  }
  return all;
}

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
      visit(block, rows);
    }
  });
}

BlockSource times(BlockSource source, const Matrix& right) {
  struct Factors {
    BlockSource left;
    Panels held, all;
  };
  BlockSource result{right.cols(), source.blocks, source.block_rows};
  result.depth = source.cols + source.depth;
  const auto both = std::make_shared<Factors>(Factors{std::move(source)});
  if (const LevelColumns* levels = both->left.levels) {
    const Matrix all = over_levels(*levels, right);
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
    for (const std::vector<Index>& places : left.places(block))
      simd::add_rows(rows, simd::Picked{both->all, places.data()}, out, nullptr);
  };
  return result;
}

BlockVector::BlockVector(const BlockSource& source, const Vector& x)
    : x_(source.levels == nullptr ? to_buffer(x) : to_buffer(over_levels(*source.levels, x))) {
  x_.resize(std::max<std::size_t>(x_.size(), padded(source.cols)));
}

void BlockVector::add_levels(const BlockSource& source, Index block, const Panels& rows,
                             double* out) const {
  for (const std::vector<Index>& places : source.places(block)) {
    for (Index i = 0; i < rows.rows(); ++i) out[i] += rows.strip(0)[i * kWide] * x_[places[i]];
  }
}

void BlockVector::multiply(const BlockSource& source, Index block, const Panels& rows,
                           double* out) const {
  simd::times_vector(rows, held(), out);
  add_levels(source, block, rows, out);
}

}  // namespace ridgelab
