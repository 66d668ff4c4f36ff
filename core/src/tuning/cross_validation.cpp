#include "tuning/cross_validation.h"

#include <numeric>

#include "base/text.h"
#include "linalg/decompose.h"
#include "ridgelab/parallel.h"

namespace ridgelab {
namespace {

/// One pass gives every fold's cross-products. It takes the rows a window at a time, so that a
/// column that is stored contiguously is fetched once for all the folds.
std::vector<Matrix> cross_products_by_fold(const Design& design, const Split& split,
                                           const Run& run) {
  const Index count = split.count;
  const Index window = std::clamp<Index>(count * 64, 512, 4096);
  const Index windows = ceil_div(design.count(), window);
  std::vector<Index> starts(windows * count + 2);
  const auto block_of = [&](Index position) {
    return position / window * count + split.labels[position];
  };
  for (Index i = 0; i < design.count(); ++i) ++starts[block_of(i) + 2];
  const Index largest = *std::max_element(starts.begin(), starts.end());
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Index> rows(design.count());
  for (Index i = 0; i < design.count(); ++i) rows[starts[block_of(i) + 1]++] = design.rows()[i];
  const auto rows_of = [&](Index block) {
    return std::span(rows).subspan(starts[block], starts[block + 1] - starts[block]);
  };
  BlockSource source = design.blocks();
  source.blocks = windows * count;
  source.block_rows = largest;
  source.rows_of = rows_of;
  source.read = [&](Index block, Panels& out) { design.read_weighted(rows_of(block), out); };
  source.foresee = [&](Index block, std::vector<const double*>& lines) {
    design.layout().foresee(rows_of(block), lines);
  };
  return cross_products(source, count, run);
}

void check_classes(const Design& training, int fold) {
  const Family family = training.layout().family;
  if (family == Family::gaussian) return;
  for (Index i = 0; i < training.count(); ++i) {
    if (training.y(i) != training.y(0)) return;
  }
  if (family == Family::poisson && training.y(0) > 0) return;
  refuse(
      "without fold {}, the training rows have only one class of the response; cross-validation "
      "needs both "
      "classes in each training set",
      fold + 1);
}

void add_folds(const Design& design, const Split& split, const Analysis& analysis,
               std::vector<Fold>& folds) {
  constexpr Index worth_one_pass = 1 << 22;
  constexpr Index most_cells = 1 << 26;
  const Index cols = design.layout().size() + 1;
  const bool one_pass = design.count() * cols * cols > worth_one_pass &&
                        design.count() > 2 * cols && split.count * cols * cols < most_cells;
  const std::vector<Matrix> parts =
      one_pass ? cross_products_by_fold(design, split, analysis.run) : std::vector<Matrix>();

  const int first = split.forward ? 1 : 0;
  std::vector<std::optional<Fold>> made(split.count - first);
  const Run alone{.threads = 1};
  parallel_for(one_pass ? analysis.run : alone, std::ssize(made), [&](Index task, int /*worker*/) {
    const int fold = first + static_cast<int>(task);
    Design training = design.subset(split.training(fold));
    if (training.count() < 2)
      refuse("without fold {}, fewer than 2 rows are left to fit", fold + 1);
    check_classes(training, fold);
    std::optional<Matrix> root;
    if (one_pass) {
      Matrix cross = Matrix::Zero(cols, cols);
      for (int other = 0; other < split.count; ++other) {
        if (split.trains(other, fold)) cross += parts[other];
      }
      root = accurate_cholesky(cross);
    }
    const bool unit = scales_to_unit(analysis);
    auto decomposer = one_pass && training.count() >= cols
                          ? decompose_tall(std::move(training), unit, alone, root)
                          : decompose(std::move(training), unit, one_pass ? alone : analysis.run);
    decomposer->use(analysis.run);
    made[task] = Fold{std::make_unique<Sample>(std::move(decomposer), analysis),
                      design.subset(split.held_out(fold))};
    const Design& held_out = made[task]->held_out;
    if (one_pass && design.layout().linear() && held_out.count() > cols) {
      made[task]->condensed =
          root ? square_root(parts[fold]) : summarize(held_out.weighted_blocks(), alone);
    }
  });
  for (std::optional<Fold>& fold : made) folds.push_back(std::move(*fold));
}

}  // namespace

Vector Fold::losses(const Matrix& coefficients, const Run& run) const {
  if (condensed.size() == 0) {
    return coefficients.colwise().sum().transpose().array().isNaN().select(
        kNaN, held_out.deviances(coefficients, run));
  }
  const Index size = coefficients.rows();
  return (product(condensed.leftCols(size), coefficients).colwise() - condensed.col(size))
      .colwise()
      .squaredNorm();
}

Estimated CrossValidation::summarize(const Matrix& losses) const {
  Vector weights(losses.rows());
  for (Index i = 0; i < weights.size(); ++i) weights[i] = folds[i].held_out.total_weight();
  const Vector mean = losses.colwise().sum() / weights.sum();
  const Matrix gaps = (weights.cwiseInverse().asDiagonal() * losses).rowwise() - mean.transpose();
  // Repeats reuse the same rows, so they do not add to the count.
  const double independent = static_cast<double>(losses.rows()) / repeats;
  return {mean,
          (gaps.cwiseAbs2().transpose() * weights / weights.sum() / (independent - 1)).cwiseSqrt()};
}

FoldMaker folds_of(const Sample& sample, Splitter splitter) {
  return [&sample, splitter = std::move(splitter)] {
    const Design design = sample.design().expanded();
    const std::vector<Split> splits = splitter(design);
    CrossValidation result{.repeats = static_cast<int>(splits.size())};
    for (const Split& split : splits) add_folds(design, split, sample.analysis(), result.folds);
    return result;
  };
}

}  // namespace ridgelab
