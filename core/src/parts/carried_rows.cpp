#include "parts/carried_rows.h"

#include "base/hash.h"
#include "base/lists.h"
#include "inference/inspection.h"

namespace ridgelab {

CarriedRows CarriedRows::of(const Design& part, Index index) {
  const Layout& layout = part.layout();
  if (!layout.linear() || layout.frequency_weights || !layout.dense()) return {};
  const std::vector<Index> positions = sampled_positions(0, part.count(), part.count());
  // Priorities are uniform below the share of the rows that is carried, as they would be if every
  // row drew one and the least were kept.
  const double share = static_cast<double>(positions.size()) / static_cast<double>(part.count());
  Matrix rows(positions.size(), layout.size() + 2);
  Hash random(index);
  for (Index i = 0; i < rows.rows(); ++i) {
    rows(i, 0) = share * static_cast<double>(random.add(0).value()) * 0x1p-64;
    const double root = std::sqrt(part.weight(positions[i]));
    for (Index j = 0; j <= layout.size(); ++j)
      rows(i, j + 1) = root * (layout.sources[j][part.rows()[positions[i]]] - layout.shift[j]);
  }
  return {std::move(rows)};
}

void CarriedRows::add(const CarriedRows& more) {
  constexpr Index most = 4 * kMostSampled;
  rows = stacked(rows, more.rows);
  if (rows.rows() <= most) return;
  std::vector<Index> kept = ordered_by(rows.rows(), [&](Index i) { return rows(i, 0); });
  kept.resize(most);
  rows = rows(kept, Eigen::all).eval();
}

std::optional<RowSums> CarriedRows::answer(const RowQuery& query, const Run& run) const {
  // Ten times the level of the test that the true sample gets, so that any doubt goes to that.
  constexpr double doubt = 10 * kLevelOfSample;
  const bool whole = query.kind == RowQuery::Kind::inspection && rows.rows() == query.rows;
  if (!whole && (query.kind != RowQuery::Kind::sample || rows.rows() == 0)) return std::nullopt;
  const auto layout = std::make_shared<Layout>();
  for (Index j = 1; j < rows.cols(); ++j) layout->sources.push_back({rows.col(j).data(), 1});
  layout->shift.resize(padded(rows.cols()));
  layout->plan_blocks(rows.rows());
  RowSums found = inspect({layout, indices_below(rows.rows())}, query, run);
  // An influential row is named by its number, which was not carried.
  if (whole ? !found.influential.empty() : variances_differ(found, doubt)) return std::nullopt;
  return found;
}

}  // namespace ridgelab
