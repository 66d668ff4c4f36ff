#include "robust/regression.h"

#include "base/lists.h"
#include "linalg/decompose.h"
#include "robust/scales.h"

namespace ridgelab::robust {
namespace {

/// A few hundred roundings of a typical response, which outliers do not inflate.
double rounding_error(const Design& design, const Vector& root_precisions) {
  constexpr Index most = 255;
  const double shift = std::abs(design.layout().shift[design.layout().size()]);
  std::vector<double> sizes;
  for (Index i = 0, stride = ceil_div(design.count(), most); i < design.count(); ++i) {
    const double size = root_precisions[i] * (std::abs(design.y(i)) + shift);
    if (size == 0) continue;
    sizes.push_back(size);
    i += stride - 1;
  }
  if (sizes.empty()) return 1e-100;
  return 256 * kEpsilon * median(Vector::Map(sizes.data(), std::ssize(sizes)));
}

}  // namespace

Matrix reweighted_root(const Design& design, const Vector& factors, const Run& run) {
  // Under Huber's loss, most rows have psi' = w and add nothing to the difference between the two.
  if (const Index used = (factors.array() > 0).count(); used > 1000 && 3 * used < factors.size()) {
    std::vector<Index> positions = indices_below(factors.size());
    std::erase_if(positions, [&](Index i) { return factors[i] == 0; });
    return reweighted_root(design.subset(positions), factors(positions), run);
  }
  BlockSource source = design.blocks();
  source.read = [&, read = source.read, size = source.block_rows](Index block, Panels& rows) {
    read(block, rows);
    Buffer roots(padded(rows.rows()));
    for (Index i = 0, at = block * size; i < rows.rows(); ++i, ++at)
      roots[i] = std::sqrt(design.prior_weight(at) * factors[at]);
    simd::scale_rows(rows, roots.data());
    // The response is not wanted, and a close fit to it would call for reflections.
    for (Index i = 0; i < rows.rows(); ++i) rows(i, rows.cols() - 1) = 0;
  };
  return summarize(source, run).leftCols(design.layout().size());
}

Regression::Regression(const Decomposer& decomposer)
    : design_(decomposer.design()),
      run_(decomposer.run()),
      basis_(decomposer.loadings(*decomposer.linear_spectrum())),
      counts_(Vector::NullaryExpr(design_.count(), [&](Index i) { return design_.copies(i); })),
      root_precisions_(Vector::Ones(design_.count())),
      blocks_(design_.blocks()) {
  if (blocks_.implicit != nullptr)
    blocks_ = times(blocks_, Matrix::Identity(blocks_.width(), blocks_.width()));
  for (Index i = 0; design_.weighted() && i < design_.count(); ++i)
    root_precisions_[i] = std::sqrt(design_.weight(i) / counts_[i]);
  least_scale_ = rounding_error(design_, root_precisions_);
  const Spectrum& spectrum = *decomposer.linear_spectrum();
  least_squares_ = decomposer.whitened(spectrum, decomposer.least_squares(spectrum));
  const Matrix& open = decomposer.undetermined();
  if (open.cols() == 0) return;
  // A training set lacks these directions.
  Matrix lacking(open.cols(), rank());
  for (Index j = 0; j < open.cols(); ++j)
    lacking.row(j) = decomposer.whitened(spectrum, open.col(j)).normalized();
  const Matrix rest = right_singular(lacking).vectors.rightCols(rank() - open.cols());
  basis_ = product(basis_, rest);
  least_squares_ = rest.transpose() * least_squares_;
}

Matrix Regression::sweep(const Vector& b, double of_y,
                         const std::function<void(const Stretch&)>& visit) const {
  constexpr Index most = Design::kMostBlockRows;
  const Buffer x = to_buffer(stacked(basis_ * b, Vector::Constant(1, of_y)));
  const Index width = padded(blocks_.cols);
  Matrix sums = Matrix::Zero(3 * width, blocks_.blocks);
  for_each_block(blocks_, run_, [&](Index block, const Panels& rows) {
    const auto own = Eigen::seqN(block * blocks_.block_rows, rows.rows());
    Eigen::Array<double, most, 3> space;
    auto columns = space.topRows(rows.rows());
    simd::times_vector(rows, x.data(), space.data());
    columns.col(0) *= root_precisions_(own).array();
    columns.rightCols<2>().setZero();
    visit({block, own.first(), rows.rows(), space.data(), &space(0, 1), &space(0, 2)});
    for (const Index j : {0, 1}) {
      columns.col(j + 1) *= counts_(own).array() * root_precisions_(own).array();
      if (!columns.col(j + 1).isZero(0))
        simd::add_column_sums(rows, &space(0, j + 1), &sums(j * width, block),
                              &sums(2 * width, block));
    }
  });
  const Vector totals = sums.rowwise().sum();
  return basis_.transpose().lazyProduct(
      Matrix::Map(totals.data(), width, 2).topRows(basis_.rows()));
}

Vector Regression::combined(const Vector& b, double of_y) const {
  Vector found(design_.count());
  static_cast<void>(sweep(b, of_y, [&](const Stretch& rows) {
    std::copy_n(rows.values, rows.count, &found[rows.first]);
  }));
  return found;
}

Matrix Regression::root(const Vector& weights) const {
  return product(reweighted_root(design_, weights, run_), basis_, run_);
}

Vector Regression::leverages() const {
  const BlockSource scores = times(design_.weighted_blocks(), basis_);
  Vector found(padded(design_.count()));
  for_each_block(scores, run_, [&](Index block, const Panels& rows) {
    simd::row_squares(rows, &found[block * scores.block_rows]);
  });
  return found.head(design_.count());
}

std::pair<Matrix, Vector> Regression::rows_at(std::span<const Index> positions) const {
  const Layout& layout = design_.layout();
  const std::vector<Index> numbers = picked(design_.rows(), positions);
  Panels packed(std::ssize(numbers), layout.size() + 1);
  simd::pack(layout.sources, layout.shift.data(), numbers, packed);
  const Matrix raw = root_precisions_(positions).asDiagonal() * to_matrix(packed);
  const auto x = raw.leftCols(layout.size());
  Matrix rows(raw.rows(), rank() + 1);
  rows << product(x, basis_), raw.rightCols(1);
  return {std::move(rows), x.cwiseAbs() * basis_.rowwise().norm()};
}

}  // namespace ridgelab::robust
