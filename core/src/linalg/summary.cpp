#include "linalg/summary.h"

#include "linalg/decompose.h"
#include "ridgelab/parallel.h"
#include "simd/products.h"

namespace ridgelab {
namespace {

/// Each task folds its blocks into a total for each group, and those merge in order.
template <class Absorb, class Merge>
std::vector<Panels> reduce(const BlockSource& source, Index groups, Index least_blocks,
                           std::pair<Index, Index> shape, const Run& run, Absorb absorb,
                           Merge merge) {
  struct Workspace {
    Panels rows;
    std::vector<Panels> totals;
    std::vector<const double*> upcoming;
  };
  const Tasks tasks(source, least_blocks);
  std::vector<Workspace> spaces(worker_count(run, tasks.count()));
  std::vector<Panels> all;
  parallel_reduce(
      run, tasks.count(),
      [&](Index task, int worker) {
        auto& [rows, totals, upcoming] = spaces[worker];
        if (rows.cols() == 0) rows = Panels(source.block_rows, source.cols);
        for (Panels& total : totals) total.clear();
        while (std::ssize(totals) < groups) totals.emplace_back(shape.first, shape.second);
        for (Index block = tasks.begin(task); block < tasks.begin(task + 1); ++block) {
          source.read(block, rows);
          upcoming.clear();
          if (source.foresee && block + 1 < source.blocks) source.foresee(block + 1, upcoming);
          absorb(block, rows, totals[block % groups], upcoming);
        }
      },
      [&](int worker) {
        std::vector<Panels>& totals = spaces[worker].totals;
        if (all.empty()) return all.swap(totals);
        for (Index group = 0; group < groups; ++group) merge(all[group], totals[group]);
      });
  return all;
}

Matrix reflect_rows(const BlockSource& source, const Run& run) {
  if (source.levels != nullptr)
    return reflect_rows(times(source, Matrix::Identity(source.width(), source.width())), run);
  const auto absorb = [](Index /*block*/, Panels& rows, Panels& r, const auto& /*upcoming*/) {
    simd::absorb_rows(r, rows);
  };
  const Index worth_a_merge =
      ceil_div(std::min<Index>(16 * source.cols, 2048 + source.cols), source.block_rows);
  return to_matrix(
      reduce(source, 1, worth_a_merge, {source.cols, source.cols}, run, absorb, simd::absorb_rows)
          .front());
}

/// Adds F'D, and the part of F'F below the factors' own blocks, to their places in [D F]'[D F].
void add_levels(const std::vector<std::vector<Index>>& places, const Panels& rows, Panels& sums) {
  for (std::size_t factor = 0; factor < places.size(); ++factor) {
    simd::add_rows(rows, simd::Picked{rows}, sums, places[factor].data());
    for (std::size_t earlier = 0; earlier < factor; ++earlier) {
      for (Index i = 0; i < rows.rows(); ++i)
        sums(places[factor][i], places[earlier][i]) += rows(i, 0) * rows(i, 0);
    }
  }
}

std::vector<Panels> sums_by_group(const BlockSource& source, Index groups, const Run& run) {
  const LevelColumns* levels = source.levels;
  const auto absorb = [&](Index block, const Panels& rows, Panels& sums, const auto& upcoming) {
    simd::add_gram(rows, sums, upcoming);
    add_levels(source.places(block), rows, sums);
  };
  const auto add = [](Panels& total, const Panels& part) {
    const Index size = total.strips() * total.stride();
    Eigen::Map<Vector>(total.strip(0), size) += Eigen::Map<const Vector>(part.strip(0), size);
  };
  const std::pair shape = levels == nullptr
                              ? std::pair{source.cols, source.cols}
                              : std::pair{levels->map.rows(), levels->factors.back().first};
  const Index worth_a_merge = levels == nullptr ? 4 : 4 + shape.first * shape.second / 1024;
  return reduce(source, groups, worth_a_merge * groups, shape, run, absorb, add);
}

}  // namespace

Matrix cross_products_of(const BlockSource& source, const Matrix& sums, const Run& run) {
  const Matrix& map = source.levels->map;
  const Index held = padded(source.cols);
  Matrix cross = Matrix::Zero(map.rows(), map.rows());
  cross.leftCols(sums.cols()) = sums;
  cross.topLeftCorner(held, held).transposeInPlace();
  cross.diagonal().tail(map.rows() - held) = cross.col(0).tail(map.rows() - held);
  cross = cross.selfadjointView<Eigen::Lower>();
  return product(product(cross, map, run).transpose(), map, run).selfadjointView<Eigen::Upper>();
}

Matrix level_sums(const BlockSource& source, const Run& run) {
  return to_matrix(sums_by_group(source, 1, run).front());
}

std::vector<Matrix> cross_products(const BlockSource& source, Index groups, const Run& run) {
  std::vector<Matrix> all;
  for (const Panels& sums : sums_by_group(source, groups, run)) {
    all.push_back(source.levels == nullptr ? to_symmetric(sums)
                                           : cross_products_of(source, to_matrix(sums), run));
  }
  return all;
}

Matrix summarize(const BlockSource& source, const Run& run) {
  constexpr double tiny = 1e4;
  constexpr double small = 4e6;
  // Where reflections are cheap, cross-products stand in only if they keep about as many digits.
  constexpr double mild_condition = 2e3;
  const auto rows = static_cast<double>(source.blocks * source.block_rows);
  const auto cols = static_cast<double>(source.width());
  if (const double work = rows * cols * cols; work > tiny && rows > cols) {
    Matrix cross = std::move(cross_products(source, 1, run).front());
    if (!cross.diagonal().allFinite()) return cross;
    if (auto r = accurate_cholesky(cross, run, work > small ? kSafeCondition : mild_condition))
      return std::move(*r);
  }
  return reflect_rows(source, run);
}

}  // namespace ridgelab
