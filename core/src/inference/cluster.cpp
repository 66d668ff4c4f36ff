// Bell and McCaffrey's (2002) CR2, as Pustejovsky and Tipton (2018) extend it to weights and fixed
// effects. The covariance of S'y is the sum over clusters of u u', where u = S' A e over the
// cluster's rows, and A makes that unbiased when the errors are in fact independent.
//
// Without weights A = (I - S S')^(-1/2). With them, let the weighted errors have the diagonal
// covariance V, let K = S'VS over all rows, and let the diagonal D be the unweighted errors'
// standard deviations over the roots of the weights. A cluster's residuals then have the covariance
// C = V - S S'V - V S S' + S K S', and A = V^(1/2) (D C D)^(-1/2) D. As in R's clubSandwich, V is
// the weights in a linear model and I in a GLM. Inverse roots leave out eigenvalues of 0.

#include "inference/covariance.h"
#include "linalg/decompose.h"
#include "ridgelab/parallel.h"

namespace ridgelab {
namespace {

/// The columns of a cluster's rows are S, and then these.
enum Extra : Index { kResidual, kVariance, kDeviation, kExtras };

Index score_count(const Matrix& cluster) { return cluster.cols() - kExtras; }

/// Rows with the same cross-products of [S e]. They have no V or D, which is marked by zeros.
Matrix condensed(const Matrix& cluster) {
  const Index cols = score_count(cluster) + 1;
  Matrix rows = Matrix::Zero(cols, cluster.cols());
  rows.leftCols(cols) = triangular_factor(cluster.leftCols(cols));
  return rows;
}

/// What a cluster adds to the estimate and to its degrees of freedom.
struct Cluster {
  Matrix scores;
  Vector variances;  ///< V.
  Vector sum;        ///< u.
  Matrix adjusted;   ///< A'S.
  Matrix unseen;
};

/// Where the cluster's leverage is small, (I - G)^(-1/2) = I + G / 2 + 3 G^2 / 8 + ... for G = S'S.
Vector sum_by_series(const Matrix& scores, const Vector& residuals) {
  Vector term = scores.transpose() * residuals;
  Vector sum = term;
  for (int power = 1; term.norm() > 1e-13 * sum.norm(); ++power) {
    term = (1 - 0.5 / power) * (scores.transpose() * (scores * term));
    sum += term;
  }
  return sum;
}

/// `k` is K, or empty without weights.
void adjust(Cluster& cluster, const Matrix& rows, const Matrix& k) {
  const Matrix& s = cluster.scores;
  const Vector& v = cluster.variances;
  const Vector d = k.size() == 0 ? Vector::Ones(s.rows()) : Vector(rows.col(s.cols() + kDeviation));
  const Matrix hat = gram(s.transpose());
  Matrix c = k.size() == 0 ? hat : product(product(s, k), s.transpose());
  c -= hat * v.asDiagonal() + v.asDiagonal() * hat;
  c.diagonal() += v;
  const Eigenpairs pairs = symmetric_eigen(d.asDiagonal() * c * d.asDiagonal());
  // A direction is lost if the residuals keep next to none of the variance that the errors have in
  // it.
  const Vector whole = pairs.vectors.cwiseAbs2().transpose() * d.cwiseAbs2().cwiseProduct(v);
  const auto kept = pairs.values.array() > 1e-9 * whole.array() + 1e-14 * whole.maxCoeff();
  const Vector inverse_roots = kept.select(pairs.values.array().rsqrt(), 0);
  const Matrix along = product(pairs.vectors.transpose(), v.cwiseSqrt().asDiagonal() * s);
  cluster.adjusted = d.asDiagonal() * product(pairs.vectors, inverse_roots.asDiagonal() * along);
  cluster.sum = cluster.adjusted.transpose() * rows.col(s.cols() + kResidual);
  if (kept.all()) return;
  const Eigenpairs own = symmetric_eigen(hat);
  cluster.unseen = s.transpose() * own.vectors.leftCols((own.values.array() > 1 - 1e-8).count());
}

/// Satterthwaite's degrees of freedom for the estimate l'S'y. Its estimated variance is a sum of
/// squares over clusters. If those have the covariance W, the answer is tr(W)^2 / tr(W^2). With
/// a = A'S l, t = S'a and v = S'V a, W_gh = [g = h] a'V a - t_g'v_h - v_g't_h + t_g'K t_h.
double satterthwaite(const std::vector<Cluster>& clusters, const Matrix& k, const Vector& l) {
  Matrix t(l.size(), std::ssize(clusters));
  Matrix v = t;
  Vector own(t.cols());
  for (Index g = 0; const Cluster& cluster : clusters) {
    const Vector a = cluster.adjusted * l;
    const Vector weighted = a.cwiseProduct(cluster.variances);
    own[g] = a.dot(weighted);
    t.col(g) = cluster.scores.transpose() * a;
    v.col(g++) = cluster.scores.transpose() * weighted;
  }
  const Matrix half = product(t.transpose(), v - (k.size() == 0 ? t : product(k, t)) / 2);
  const Matrix w = Matrix(own.asDiagonal()) - half - half.transpose();
  return w.trace() * w.trace() / w.squaredNorm();
}

/// The same from W's diagonal, |S l|^2, which with many clusters is nearly all of it.
Vector satterthwaite_of_many(const std::vector<Cluster>& clusters, const Matrix& loadings) {
  const Matrix columns = loadings.transpose();
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(loadings.rows());
  Eigen::ArrayXd squares = sums;
  for (const Cluster& cluster : clusters) {
    const Eigen::ArrayXd own = product(cluster.scores, columns).colwise().squaredNorm();
    sums += own;
    squares += own.square();
  }
  return (sums.square() / squares).min(static_cast<double>(clusters.size()) - 1);
}

}  // namespace

RowSums gather_clusters(const FitRows& rows, const BlockSource& scores, const RowQuery& query,
                        const Run& run) {
  constexpr Index cells_at_once = 1 << 22;
  const Design& design = rows.design;
  const bool linear = design.layout().linear();
  const WorkingRows working = linear ? WorkingRows() : working_rows(design, query.at, {}, run);
  const Index blocks_at_once = ceil_div(cells_at_once, scores.block_rows * scores.cols);
  RowSums found;
  for (Index start = 0; start < scores.blocks; start += blocks_at_once) {
    BlockSource some = scores;
    some.blocks = std::min(blocks_at_once, scores.blocks - start);
    some.read = [&](Index block, Panels& out) { scores.read(start + block, out); };
    const Index first = start * scores.block_rows;
    // A column for each row, so that a cluster's rows are picked from whole cache lines.
    Matrix cells(scores.cols - 1 + kExtras,
                 std::min(some.blocks * some.block_rows, design.count() - first));
    for_each_block(some, run, [&](Index block, const Panels& part) {
      cells.block(0, block * some.block_rows, part.cols(), part.rows()) =
          to_matrix(part).transpose();
    });
    std::map<Index, std::vector<Index>> members;
    for (Index i = 0; i < cells.cols(); ++i) {
      const double precision = design.prior_weight(first + i) / design.copies(first + i);
      const double variance =
          linear ? 1 : std::pow(working.root_weights[first + i], 2) / design.weight(first + i);
      cells.col(i).tail<2>() << (linear ? precision : 1),
          linear ? 1 / std::sqrt(precision) : variance / precision;
      members[static_cast<Index>((*rows.group)[design.rows()[first + i]])].push_back(i);
    }
    for (const auto& [code, own] : members)
      add_to_cluster(found.clusters[code], cells(Eigen::all, own).transpose());
  }
  return found;
}

void add_to_cluster(Matrix& cluster, const Matrix& rows) {
  // Weights need an eigendecomposition of the cluster's size. Past this one, they are taken to be
  // inverse variances and A to be symmetric, which needs the cross-products alone.
  constexpr Index most_rows = 300;
  cluster = stacked(cluster, rows);
  if (cluster.rows() > std::max(most_rows, 2 * cluster.cols())) cluster = condensed(cluster);
}

Covariance cluster_covariance(RowSums sums, const Run& run) {
  constexpr Index many_clusters = 500;
  constexpr double small_leverage = 0.25;
  constexpr double most_work = 2e10;
  // An estimate with any part that the clusters cannot see has no test. Less is rounding error.
  constexpr double most_unseen = 1e-8;
  std::map<Index, Matrix> clusters_by_code = std::move(sums.clusters);
  std::vector<Matrix> rows;
  rows.reserve(clusters_by_code.size());
  for (auto& entry : clusters_by_code) rows.push_back(std::move(entry.second));
  const Index count = std::ssize(rows);
  const Index size = score_count(rows[0]);
  const bool many = count > many_clusters;
  const auto has_weights = [](const Matrix& own) { return !own.rightCols<2>().isOnes(0); };
  const auto is_whole = [&](const Matrix& own) {
    return (own.col(size + kVariance).array() > 0).all();
  };
  Matrix k;
  if (!many && std::ranges::all_of(rows, is_whole) && std::ranges::any_of(rows, has_weights)) {
    k = Matrix::Zero(size, size);
    for (const Matrix& own : rows)
      k += gram(own.col(size + kVariance).cwiseSqrt().asDiagonal() * own.leftCols(size));
  }

  const auto clusters = std::make_shared<std::vector<Cluster>>(count);
  parallel_for(count * size * size < 1 << 14 ? Run{.threads = 1} : run, count,
               [&](Index g, int /*worker*/) {
                 Matrix own = std::move(rows[g]);
                 Cluster& cluster = (*clusters)[g];
                 const bool by_series = many && own.leftCols(size).squaredNorm() < small_leverage;
                 if (k.size() == 0 && !by_series && own.rows() > size + 1) own = condensed(own);
                 cluster.scores = own.leftCols(size);
                 cluster.variances =
                     k.size() == 0 ? Vector::Ones(own.rows()) : Vector(own.col(size + kVariance));
                 if (by_series)
                   cluster.sum = sum_by_series(cluster.scores, own.col(size + kResidual));
                 if (!by_series) adjust(cluster, own, k);
               });

  Matrix all(count, size);
  Index unseen_count = 0;
  for (Index g = 0; g < count; ++g) all.row(g) = (*clusters)[g].sum;
  for (const Cluster& cluster : *clusters) unseen_count += cluster.unseen.cols();
  Covariance found{.root = (count > size ? triangular_factor(all) : all).transpose(),
                   .df = static_cast<double>(count - 1),
                   .few_pieces = true,
                   .unseen = Matrix(size, unseen_count)};
  for (Index at = 0; const Cluster& cluster : *clusters) {
    if (cluster.unseen.size() > 0)
      found.unseen.middleCols(at, cluster.unseen.cols()) = cluster.unseen;
    at += cluster.unseen.cols();
  }
  found.own_df = [=, unseen = found.unseen](const Matrix& loadings) {
    const Vector lost = unseen.size() == 0
                            ? Vector::Zero(loadings.rows())
                            : Vector(product(loadings, unseen).rowwise().squaredNorm());
    std::vector<Index> tested;
    for (Index j = 0; j < lost.size(); ++j) {
      if (lost[j] < most_unseen * loadings.row(j).squaredNorm()) tested.push_back(j);
    }
    // An estimate that is shrunk to a constant has no error, on any degrees of freedom.
    Vector df = (loadings.rowwise().squaredNorm().array() == 0)
                    .select(static_cast<double>(count - 1), Vector::Constant(lost.size(), kNaN));
    const auto work = static_cast<double>(std::ssize(tested) * count * size * (count + size));
    if (many || work > most_work) {
      df(tested) = satterthwaite_of_many(*clusters, loadings(tested, Eigen::all));
      return df;
    }
    parallel_for(
        work < 1e6 ? Run{.threads = 1} : run, std::ssize(tested), [&](Index i, int /*worker*/) {
          df[tested[i]] = satterthwaite(*clusters, k, loadings.row(tested[i]).normalized());
        });
    return df;
  };
  return found;
}

}  // namespace ridgelab
