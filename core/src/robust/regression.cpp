#include "robust/regression.h"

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
  const Index count = std::ssize(sizes);
  return 256 * kEpsilon * median(Vector::Map(sizes.data(), count), Vector::Ones(count));
}

}  // namespace

Matrix reweighted_root(const Design& design, const Vector& factors, const Run& run) {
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
      blocks_(design_.blocks()),
      dense_(blocks_.implicit == nullptr
                 ? blocks_
                 : times(blocks_, Matrix::Identity(blocks_.width(), blocks_.width()))) {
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

Vector Regression::combined(const Vector& b, double of_y) const {
  const BlockVector x(blocks_, stacked(basis_ * b, Vector::Constant(1, of_y)));
  Vector found(design_.count());
  for_each_block(blocks_, run_, [&](Index block, const Panels& rows) {
    std::array<double, Design::kMostBlockRows> values;  // NOLINT(*-member-init): written first.
    x.multiply(blocks_, block, rows, values.data());
    const auto own = Eigen::seqN(block * blocks_.block_rows, rows.rows());
    found(own) = Vector::Map(values.data(), rows.rows()).cwiseProduct(root_precisions_(own));
  });
  return found;
}

Vector Regression::score(const Vector& v) const {
  const Index width = padded(dense_.cols);
  Matrix sums = Matrix::Zero(2 * width, dense_.blocks);
  for_each_block(dense_, run_, [&](Index block, const Panels& rows) {
    const auto own = Eigen::seqN(block * dense_.block_rows, rows.rows());
    const Vector factors = v(own).cwiseProduct(counts_(own)).cwiseProduct(root_precisions_(own));
    simd::add_column_sums(rows, factors.data(), &sums(0, block), &sums(width, block));
  });
  const Vector total = sums.topRows(basis_.rows()).rowwise().sum();
  return basis_.transpose() * total;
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
  std::vector<Index> numbers;
  for (const Index position : positions) numbers.push_back(design_.rows()[position]);
  Panels packed(std::ssize(numbers), layout.size() + 1);
  simd::pack(layout.sources, layout.shift.data(), numbers, packed);
  const Matrix raw = root_precisions_(positions).asDiagonal() * to_matrix(packed);
  const auto x = raw.leftCols(layout.size());
  Matrix rows(raw.rows(), rank() + 1);
  rows << product(x, basis_), raw.rightCols(1);
  return {std::move(rows), x.cwiseAbs() * basis_.rowwise().norm()};
}

}  // namespace ridgelab::robust
