#include "data/transposed.h"

#include <numeric>

#include "base/lists.h"

namespace ridgelab {
namespace {

/// For each column of [1 X y].
std::vector<std::int64_t> entry_counts(const Design& design) {
  const Layout& layout = design.layout();
  std::vector<std::int64_t> counts(layout.size() + 1);
  for (const Index j : layout.full_columns()) counts[j] = design.count();
  const SparsePart& part = *layout.sparse;
  for (const Index row : design.rows())
    part.for_each_entry(row, [&](Index place, double /*value*/) { ++counts[part.columns[place]]; });
  return counts;
}

}  // namespace

Transposed::Transposed(const Design& design) : rows_(indices_below(design.layout().size() + 1)) {
  const Layout& layout = design.layout();
  const Index n = design.count();
  std::vector<std::int64_t> next = entry_counts(design);
  starts_.resize(next.size() + 1);
  std::partial_sum(next.begin(), next.end(), starts_.begin() + 1);
  std::copy_n(starts_.begin(), next.size(), next.begin());
  positions_.resize(starts_.back());
  values_.resize(starts_.back());
  const std::vector<Index> full = layout.full_columns();
  const SparsePart& part = *layout.sparse;
  for (Index i = 0; i < n; ++i) {
    const auto add = [&](Index j, double value) {
      positions_[next[j]] = static_cast<std::int32_t>(i);
      values_[next[j]++] = value;
    };
    const Index row = design.rows()[i];
    for (const Index j : full) add(j, layout.sources[j][row] - layout.shift[j]);
    part.for_each_entry(row, [&](Index place, double value) { add(part.columns[place], value); });
  }
  matrix_ = {std::ssize(rows_), n, starts_.data(), positions_.data(), values_.data()};
  auto all = std::make_shared<SparsePart>(SparsePart{&matrix_, indices_below(n)});
  all->places.assign(all->columns.begin(), all->columns.end());
  implicit_ = sparse_columns(std::move(all), {-1});
}

bool Transposed::saves_work(const Design& design) {
  // How many products of whole blocks take the time of one that is added to a scattered cell.
  constexpr double scattered_cost = 40;
  if (!design.layout().sparse) return false;
  const auto square = [](Index count) { return std::pow(static_cast<double>(count), 2); };
  double products = 0;
  for (const Index count : entry_counts(design)) products += square(count);
  return scattered_cost * products <
         static_cast<double>(design.layout().size()) * square(design.count());
}

void Transposed::add_column_sums(Index first, Index count, const double* weights, double* sums,
                                 double* squares) const {
  for (Index j = 0; j < count; ++j) {
    for (Index entry = starts_[first + j]; entry < starts_[first + j + 1]; ++entry) {
      const double weighted = weights[positions_[entry]] * values_[entry];
      sums[j] += weighted;
      squares[j] += weighted * values_[entry];
    }
  }
}

BlockSource Transposed::blocks(Index count, Index block_rows, Vector multipliers) const {
  BlockSource source{1, ceil_div(count, block_rows), block_rows};
  source.depth = implicit_->depth();
  source.implicit = implicit_.get();
  source.rows_of = [this, count, block_rows](Index block) {
    return std::span(rows_).subspan(block * block_rows,
                                    std::min(block_rows, count - block * block_rows));
  };
  source.read = [rows_of = source.rows_of, scales = std::move(multipliers),
                 no_shift = Buffer(kWide)](Index block, Panels& out) {
    const simd::Source column{scales.data(), 1};
    simd::pack(std::span(&column, 1), no_shift.data(), rows_of(block), out);
  };
  return source;
}

}  // namespace ridgelab
