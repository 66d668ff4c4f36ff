#include "solver/restrictions.h"

#include "formula/columns.h"
#include "linalg/decompose.h"
#include "ridgelab/text.h"

namespace ridgelab {

namespace {

/// An equation as weights on the named coefficients, and the value of their sum.
std::pair<Vector, double> linear_equation(const std::string& text,
                                          const std::vector<std::string>& names) {
  formula::Expr equation = formula::parse(text);
  if (!equation.is_call("=") && !equation.is_call("=="))
    equation.fail("a restriction is an equation, such as a + b = 1");
  equation.name = "-";
  static constexpr double zero = 0;
  Frame frame;
  for (const std::string& name : names)
    frame.columns.push_back({.name = name, .values = &zero, .stride = 0});
  std::vector<Index> used;
  for (const formula::Expr* name : formula::names_in(equation)) {
    const Column* column = frame.find(name->name);
    if (column != nullptr && std::ranges::count(used, column - frame.columns.data()) == 0)
      used.push_back(column - frame.columns.data());
  }
  // It is tried at the origin, at each unit vector, and at a point that shows whether it is linear.
  const Index count = std::ssize(used);
  Matrix points(count + 2, count);
  points << Eigen::RowVectorXd::Zero(count), Matrix::Identity(count, count),
      -Eigen::RowVectorXd::LinSpaced(count, 2, static_cast<double>(count + 1)).cwiseSqrt();
  frame.rows = count + 2;
  for (Index j = 0; j < count; ++j)
    frame.columns[used[j]] = {.name = names[used[j]], .values = points.col(j).data()};
  const Column gap = formula::compute_column(equation, frame);
  const Eigen::Map<const Vector> at(gap.values, count + 2);
  const Vector slopes = at.segment(1, count).array() - at[0];
  const double if_linear = at[0] + slopes.dot(points.row(count + 1));
  if (std::abs(at[count + 1] - if_linear) > 1e-9 * at.cwiseAbs().sum() || slopes.isZero(0))
    equation.fail("a restriction must be linear in the coefficients");
  Vector weights = Vector::Zero(std::ssize(names));
  weights(used) = slopes;
  return {weights, -at[0]};
}

}  // namespace

Restrictions::Restrictions(const std::vector<std::string>& equations, const Dataset& dataset) {
  constexpr Index at_once = 256;
  if (equations.empty()) return;
  const Layout& layout = dataset.design().layout();
  const Index size = layout.size();
  const std::vector<std::string> names = dataset.model().coefficient_names();
  Matrix users(std::ssize(equations), size);
  values_.resize(users.rows());
  for (Index i = 0; i < users.rows(); ++i) {
    const auto [weights, value] = linear_equation(equations[i], names);
    users.row(i) = weights;
    values_[i] = value;
  }
  if (layout.intercept) values_ -= users.col(0) * layout.shift[size];
  rows_.resize(users.rows(), size);
  for (Index first = 0; first < size; first += at_once) {
    const Index count = std::min(at_once, size - first);
    rows_.middleCols(first, count) =
        product(users, dataset.decode(Matrix::Identity(size, size).middleCols(first, count)));
  }
}

Matrix Restrictions::unseen_slopes(const Decomposer& decomposer, const Spectrum& spectrum) const {
  const Scaling& scaling = decomposer.scaling();
  const Matrix directions = decomposer.directions(spectrum);
  Matrix rest = (rows_(Eigen::all, scaling.active) * scaling.scales.cwiseInverse().asDiagonal() -
                 product(rows_.leftCols(decomposer.layout().free), spectrum.partial))
                    .transpose();
  for (auto column : rest.colwise()) column.normalize();
  rest -= product(directions, product(directions.transpose(), rest));
  const Eigenpairs pairs = right_singular(rest);
  const Index count = (pairs.values.array() > 1e-16).count();
  return rest * pairs.vectors.leftCols(count) *
         pairs.values.head(count).cwiseSqrt().cwiseInverse().asDiagonal();
}

Restrictions::Geometry Restrictions::geometry(const Decomposer& decomposer,
                                              const Spectrum& spectrum, const Vector& filter,
                                              const std::optional<Penalty>& penalty) const {
  constexpr double least_filter = 1e-20;
  const bool deficient = spectrum.rank() < decomposer.scaling().size();
  if (deficient && (!penalty || spectrum.rank() == 0)) {
    no_estimate(
        "with exactly dependent predictors, or more of them than rows, only ridge and least "
        "squares take restrictions");
  }
  const Matrix unseen =
      deficient ? decomposer.effects(spectrum, unseen_slopes(decomposer, spectrum)) : Matrix();
  const Index seen = decomposer.layout().free + filter.size();
  Geometry g{.weighted = Matrix(decomposer.layout().size(), seen + unseen.cols()),
             .filter = Vector::Zero(seen + unseen.cols())};
  g.filter.head(seen) << Vector::Ones(decomposer.layout().free),
      filter.cwiseAbs().cwiseMax(least_filter);
  g.weighted.leftCols(seen) =
      decomposer.loadings(spectrum) * g.filter.head(seen).cwiseSqrt().asDiagonal();
  if (deficient) {
    // A component's weight is filter / lambda = 1 / (lambda + k), which here is 1 / k.
    const double k = std::clamp(penalty->k, 1e-12 * spectrum.lambda.minCoeff(),
                                spectrum.lambda[0] / least_filter);
    g.weighted.rightCols(unseen.cols()) = unseen / std::sqrt(k);
  }
  const Matrix images = product(rows_, g.weighted).transpose();
  g.root = triangular_factor(images);
  if ((g.root.diagonal().cwiseAbs().array() <= 1e-11 * images.colwise().norm().transpose().array())
          .any()) {
    no_estimate("the restrictions repeat or contradict one another");
  }
  g.basis = solve_upper_transposed(g.root, images.transpose()).transpose();
  return g;
}

Matrix Restrictions::gain(const Decomposer& decomposer, const Spectrum& spectrum,
                          const Vector& filter, const std::optional<Penalty>& penalty) const {
  const Geometry g = geometry(decomposer, spectrum, filter, penalty);
  return solve_upper(g.root, product(g.weighted, g.basis).transpose()).transpose();
}

double Restrictions::cost(const Decomposer& decomposer, const Spectrum& spectrum,
                          const Vector& filter, const std::optional<Penalty>& penalty) const {
  const Geometry g = geometry(decomposer, spectrum, filter, penalty);
  return g.filter.dot(g.basis.rowwise().squaredNorm());
}

}  // namespace ridgelab
