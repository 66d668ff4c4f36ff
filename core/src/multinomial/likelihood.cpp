#include "multinomial/likelihood.h"

#include "ridgelab/parallel.h"
#include "simd/products.h"

namespace ridgelab::multinomial {
namespace {

/// The blocks of T. The decomposer's own are weighted.
BlockSource unweighted_scores(const Decomposer& decomposer, const Spectrum& spectrum) {
  BlockSource source = decomposer.scores(spectrum);
  const Design& design = decomposer.design();
  source.read = [&design, weighted = source](Index block, Panels& rows) {
    weighted.read(block, rows);
    Buffer factors(padded(rows.rows()));
    for (Index i = 0; i < rows.rows(); ++i)
      factors[i] = 1 / std::sqrt(design.weight(block * weighted.block_rows + i));
    simd::scale_rows(rows, factors.data());
  };
  return source;
}

/// The design's blocks, short enough to stay in cache between the two products of a pass.
BlockSource short_blocks(const Design& design) {
  constexpr Index size = 64;
  return {std::ssize(design.layout().held), ceil_div(design.count(), size), size,
          [&design](Index block, Panels& rows) {
            design.layout().read(design.rows_of(block, size), rows);
          }};
}

/// (I (x) A) M (I (x) A), for a symmetric M and an A of this size.
Matrix in_coordinates(Matrix m, Index size) {
  for (int side = 0; side < 2; ++side) {
    auto runs = Matrix::Map(m.data(), size, m.size() / size);
    runs = log_odds(runs);
    m.transposeInPlace();
  }
  return m;
}

}  // namespace

/// A = I + c 1 1', where 1 + c (K - 1) = sqrt(K).
Matrix log_odds(const Matrix& coordinates) {
  const double c = 1 / (1 + std::sqrt(static_cast<double>(coordinates.rows() + 1)));
  const Eigen::RowVectorXd common = c * coordinates.colwise().sum();
  return coordinates.rowwise() + common;
}

Likelihood::Likelihood(const Decomposer& decomposer, Run run)
    : decomposer_(decomposer), spectrum_(*decomposer.linear_spectrum()), run_(std::move(run)) {
  constexpr Index few_cells = 1 << 20;
  const Design& rows = design();
  std::vector<double> by_code;
  for (Index i = 0; i < rows.count(); ++i) {
    const auto code = static_cast<std::size_t>(rows.y(i));
    by_code.resize(std::max(by_code.size(), code + 1));
    by_code[code] += rows.weight(i);
  }
  Index next = 0;
  for (const double total : by_code) class_of_.push_back(total > 0 ? next++ : -1);
  std::erase(by_code, 0.0);
  totals_ = Vector::Map(by_code.data(), next);
  labels_ = labels_of(rows);

  const bool keep = rows.count() * size() <= few_cells || spectrum_.scores.size() > 0;
  if (!keep && rows.layout().dense()) {
    source_ = short_blocks(rows);
    loadings_ = decomposer.loadings(spectrum_);
    return;
  }
  source_ = unweighted_scores(decomposer, spectrum_);
  if (!keep) return;
  kept_.resize(source_.blocks);
  for_each_block(source_, run_, [&](Index block, const Panels& cells) { kept_[block] = cells; });
  source_.depth = 0;
}

Likelihood::Labels Likelihood::labels_of(const Design& rows) const {
  Labels labels{Buffer(padded(rows.count())), Buffer(padded(rows.count()))};
  for (Index i = 0; i < rows.count(); ++i) {
    const auto code = static_cast<std::size_t>(rows.y(i));
    if (code >= class_of_.size() || class_of_[code] < 0) continue;
    labels.classes[i] = static_cast<double>(class_of_[code]);
    labels.weights[i] = rows.weight(i);
  }
  return labels;
}

double Likelihood::dispersion() const {
  const Totals& totals = design().totals();
  return totals.uncounted > 0 ? totals.weight / static_cast<double>(totals.rows) : 1;
}

Vector Likelihood::penalties(double k, Index columns) const {
  // Unpenalised columns may separate a training set where they do not separate the whole data.
  constexpr double slight = 1e-6;
  Vector found = Vector::Constant(size(), decomposer_.preparation().training ? slight : 0);
  if (design().layout().intercept) found[0] = 0;
  found.tail(lambda().size()) = k / lambda().array();
  return found.head(columns);
}

bool Likelihood::is_small(Index columns) const {
  const auto unknowns = static_cast<double>(columns * (classes() - 1));
  const double work = static_cast<double>(design().count()) * unknowns * unknowns;
  return unknowns <= 200 || (unknowns <= 1000 && work <= 1e10);
}

Matrix Likelihood::intercepts() const {
  const Index others = classes() - 1;
  Matrix theta = Matrix::Zero(others, free());
  if (!design().layout().intercept) return theta;
  // A^-1 = A (I - 1 1' / K).
  const Vector odds = (totals_.tail(others) / totals_[0]).array().log();
  theta.col(0) = spectrum_.free_root(0, 0) *
                 log_odds(odds.array() - odds.sum() / static_cast<double>(classes()));
  return theta;
}

std::vector<Matrix> Likelihood::sum_blocks(Index count, Index rows, Index cols,
                                           const BlockWork& work) const {
  struct Space {
    Panels rows;
    std::vector<Panels> sums;
  };
  const Tasks tasks(source_, 1);
  std::vector<Space> spaces(worker_count(run_, tasks.count()));
  std::vector<Matrix> totals(count, Matrix::Zero(rows, cols));
  const auto add_task = [&](Index task, int worker) {
    Space& own = spaces[worker];
    own.sums.assign(count, Panels(rows, cols));
    if (kept_.empty() && own.rows.cols() == 0) own.rows = Panels(source_.block_rows, source_.cols);
    for (Index block = tasks.begin(task); block < tasks.begin(task + 1); ++block) {
      if (kept_.empty()) source_.read(block, own.rows);
      work(block, kept_.empty() ? own.rows : kept_[block], own.sums);
    }
  };
  parallel_reduce(run_, tasks.count(), add_task, [&](int worker) {
    for (Index i = 0; i < count; ++i) totals[i] += to_matrix(spaces[worker].sums[i]);
  });
  return totals;
}

Matrix Likelihood::pass(const Matrix& theta, const RowWork& work) const {
  const bool mapped = loadings_.size() > 0;
  const auto loadings = loadings_.leftCols(mapped ? theta.cols() : 0);
  Matrix odds = log_odds(theta).transpose();
  if (mapped) odds = loadings * odds;
  const Panels right = to_panels(odds);
  const auto add_block = [&](Index block, const Panels& rows, std::vector<Panels>& sums) {
    Panels by_row(source_.block_rows, theta.rows());
    Panels by_class(theta.rows(), source_.block_rows);
    simd::multiply(rows, right, by_row);
    simd::transpose(by_row, by_class);
    work(block * source_.block_rows, rows.rows(), by_class);
    simd::transpose(by_class, by_row);
    simd::add_transposed_product(rows, by_row, sums[0]);
  };
  Matrix sums = sum_blocks(1, odds.rows(), odds.cols(), add_block)[0].transpose();
  if (mapped) sums = sums * loadings;
  return log_odds(sums);
}

Point Likelihood::at(Matrix theta) const {
  Point point{.at = std::move(theta),
              .probabilities = Matrix::Zero(std::ssize(labels_.weights), classes())};
  Vector deviances(source_.blocks);
  point.score = pass(point.at, [&](Index first, Index count, Panels& odds) {
    deviances[first / source_.block_rows] =
        simd::softmax(labels_.rows(first, count), odds, &point.probabilities(first, 0));
  });
  point.deviance = deviances.sum();
  return point;
}

Matrix Likelihood::times_information(const Point& point, const Matrix& change) const {
  return pass(change, [&](Index first, Index count, Panels& odds) {
    simd::times_class_covariance(labels_.rows(first, count), &point.probabilities(first, 0), odds);
  });
}

/// diag(p) - p p' is the sum over pairs of classes of p_a p_b (e_a - e_b)(e_a - e_b)'. So one
/// weighted cross-product for each pair gives the information, with no cancellation.
Matrix Likelihood::information(const Point& point) const {
  const Index columns = point.at.cols();
  const Index others = classes() - 1;
  std::vector<std::pair<Index, Index>> pairs;
  for (Index b = 1; b < classes(); ++b) {
    for (Index a = 0; a < b; ++a) pairs.emplace_back(a, b);
  }
  const Panels loadings = loadings_.size() > 0 ? to_panels(loadings_.leftCols(columns)) : Panels();
  const auto add_block = [&](Index block, const Panels& rows, std::vector<Panels>& sums) {
    const Index first = block * source_.block_rows;
    Panels scores(rows.rows(), columns);
    if (loadings_.size() > 0)
      simd::multiply(rows, loadings, scores);
    else
      scores = rows.block(0, 0, rows.rows(), columns);
    const Matrix roots = point.probabilities.middleRows(first, rows.rows()).cwiseSqrt();
    const Vector root_weights = Vector::Map(&labels_.weights[first], rows.rows()).cwiseSqrt();
    Vector factors;
    Panels weighted;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto [a, b] = pairs[i];
      factors = root_weights.cwiseProduct(roots.col(a)).cwiseProduct(roots.col(b));
      weighted = scores;
      simd::scale_rows(weighted, factors.data());
      simd::add_gram(weighted, sums[i], std::span<const double* const>());
    }
  };
  const std::vector<Matrix> sums = sum_blocks(std::ssize(pairs), columns, columns, add_block);

  Matrix whole = Matrix::Zero(columns * others, columns * others);
  const auto of = [&](Index c) { return Eigen::seqN(c - 1, columns, others); };
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [a, b] = pairs[i];
    const Matrix cross = sums[i].selfadjointView<Eigen::Upper>();
    whole(of(b), of(b)) += cross;
    if (a == 0) continue;
    whole(of(a), of(a)) += cross;
    whole(of(a), of(b)) = -cross;
    whole(of(b), of(a)) = -cross;
  }
  return in_coordinates(std::move(whole), others);
}

Matrix Likelihood::class_covariance(const Point& point) const {
  const Index others = classes() - 1;
  const Vector roots = Vector::Map(labels_.weights.data(), point.probabilities.rows()).cwiseSqrt();
  Matrix sums = -gram(roots.asDiagonal() * point.probabilities, run_);
  // Each row of diag(p) - p p' sums to zero.
  sums.diagonal().setZero();
  sums.diagonal() = -sums.rowwise().sum().eval();
  return in_coordinates(sums.bottomRightCorner(others, others) / totals_.sum(), others);
}

Matrix Likelihood::over_design(const Matrix& rows) const {
  const Index rank = lambda().size();
  Matrix found = Matrix::Zero(design().layout().size(), rows.rows());
  if (rank > 0 && rows.cols() == size()) {
    const Matrix rotated =
        lambda().cwiseSqrt().cwiseInverse().asDiagonal() * rows.rightCols(rank).transpose();
    found = decomposer_.effects(spectrum_, decomposer_.slopes(spectrum_, rotated));
  }
  found.topRows(free()) += solve_upper(spectrum_.free_root, rows.leftCols(free()).transpose());
  return found;
}

double Likelihood::deviance_of(const Design& other, const Matrix& theta) const {
  const Labels labels = labels_of(other);
  const BlockSource source = times(other.blocks(), over_design(log_odds(theta)));
  Matrix probabilities(labels.weights.size(), classes());
  Vector deviances(source.blocks);
  for_each_block(source, run_, [&](Index block, const Panels& by_row) {
    const Index first = block * source.block_rows;
    Panels by_class(theta.rows(), source.block_rows);
    simd::transpose(by_row, by_class);
    deviances[block] =
        simd::softmax(labels.rows(first, by_row.rows()), by_class, &probabilities(first, 0));
  });
  return deviances.sum();
}

}  // namespace ridgelab::multinomial
