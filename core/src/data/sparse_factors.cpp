#include "data/sparse_factors.h"

#include "ridgelab/text.h"

namespace ridgelab {

void SparseFactors::add(Layout& layout, const Column& factor, std::vector<Index> places,
                        Index width) {
  if (!matrix_) matrix_ = std::make_shared<SparseRows>();
  parts_.push_back({factor, std::move(places), matrix_->cols});
  parts_.back().factor.levels = {};
  simd::Source source;
  source.sparse = matrix_.get();
  for (Index j = 0; j < width; ++j) {
    source.place = matrix_->cols++;
    layout.sources.push_back(source);
  }
}

void SparseFactors::fill(Layout& layout, const std::vector<Index>& rows, Index frame_rows) const {
  if (!matrix_) return;
  const auto foreign = [&](const simd::Source& source) {
    return source.sparse != nullptr && source.sparse != matrix_.get();
  };
  if (std::ranges::any_of(layout.sources, foreign))
    refuse("beside sparse columns, a factor may have at most {} levels", kMostLevels);
  struct Arrays {
    std::vector<std::int64_t> starts{0};
    std::vector<std::int32_t> columns;
    std::vector<double> ones;
  };
  const auto arrays = std::make_shared<Arrays>();
  auto& [starts, columns, ones] = *arrays;
  std::vector<char> used(frame_rows);
  for (const Index row : rows) used[row] = 1;
  columns.reserve(rows.size() * parts_.size());
  for (Index row = 0; row < frame_rows; ++row) {
    for (const Part& part : parts_) {
      const Index place = used[row] == 0 ? -1 : part.places[static_cast<Index>(part.factor[row])];
      if (place >= 0) columns.push_back(static_cast<std::int32_t>(part.first + place));
    }
    starts.push_back(std::ssize(columns));
  }
  ones.assign(columns.size(), 1);
  *matrix_ = {frame_rows, matrix_->cols, starts.data(), columns.data(), ones.data(), arrays};
  layout.owned.push_back(matrix_);
}

}  // namespace ridgelab
