#include "parts/sampled_rows.h"

#include "base/lists.h"
#include "inference/inspection.h"
#include "parts/batches.h"

namespace ridgelab {

void SampledRows::add(const Frame& part, const std::vector<Index>& usable_rows) {
  const Index first = std::exchange(count_, count_ + std::ssize(usable_rows));
  // The sample of all the rows will lie within that of the rows so far.
  const std::vector<Index> chosen = sampled_positions(first, count_ - first, count_);
  if (chosen.empty()) return;
  Frame& piece = pieces_.emplace_back(Frame{.rows = std::ssize(chosen)});
  const std::vector<Index> rows = picked(usable_rows, chosen);
  for (const Column& column : part.columns)
    piece.columns.push_back(
        Column::of(column.name, picked(column, rows), column.levels, column.kind));
  for (const Index position : chosen) positions_.push_back(first + position);
}

RowSums SampledRows::inspect(const Analysis& analysis, const PartRequest& request) const {
  const Parts pieces{std::ssize(pieces_), [&](Index piece) { return pieces_[piece]; }};
  const Frame kept = in_batches(pieces, pieces.count).read(0);
  std::vector<Index> wanted = sampled_positions(0, count_, request.query.rows);
  for (Index& position : wanted)
    position = std::ranges::lower_bound(positions_, position) - positions_.begin();
  return ridgelab::inspect(dataset_of(kept, analysis, request).design().subset(wanted),
                           request.query, analysis.run);
}

}  // namespace ridgelab
