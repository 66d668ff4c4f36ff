#include "base_fit/shape.h"

#include "catalogue/compiler.h"
#include "ridgelab/error.h"
#include "solver/shape_search.h"

namespace ridgelab {
namespace {

/// By central differences of the Newton step from the fit.
ShapeCoupling coupling_at(Decomposer& decomposer, const Vector& fit, double shape) {
  constexpr double h = 1e-4;
  ShapeCoupling found{Vector::Zero(fit.size())};
  for (const double side : {-1.0, 1.0}) {
    decomposer.set_shape(shape * std::exp(side * h));
    const std::shared_ptr<Quadratic> there = decomposer.linearize(fit, {});
    found.drift += (solve(decomposer, *there, {}) - fit) * (side / (2 * h));
    found.information += there->statistics.shape_information / 2;
  }
  return found;
}

/// That of a few of the rows, unless it is so large that the likelihood may be flat there.
double first_shape(const Decomposer& decomposer) {
  constexpr double large = 100;
  std::optional<Design> rows = few_of_many(decomposer.design());
  if (!rows) return 1;
  try {
    const auto few = decompose(std::move(*rows), {}, decomposer.run());
    Starts unused(*few);
    estimate_shape(*few, unused);
    return std::min(few->layout().family.shape, large);
  } catch (const NoEstimate&) {
    return 1;
  }
}

}  // namespace

ShapeCoupling estimate_shape(Decomposer& decomposer, Starts& starts) {
  ShapeSearch search(first_shape(decomposer));
  decomposer.set_shape(search.shape());
  Starts rough(decomposer);
  const bool has_residuals = decomposer.residual_df() > 0;
  NewtonOptions options{{has_residuals ? 0 : catalogue::kHugeK}, 0.3, Wanted::coefficients};
  Optimum fit = newton(decomposer, rough.first(), options);
  if (!fit.converged()) {
    options.penalty = pilot_penalty(decomposer);
    fit = newton(decomposer, rough.null(), options);
  }
  const Vector no_step = Vector::Zero(decomposer.layout().size());
  // An orthogonal shape moves the coefficients only by chance. Among many rows that is so little
  // that one Newton step keeps up with it.
  const bool keeps_up = decomposer.layout().family->shape.orthogonal && options.penalty.none() &&
                        !simd::is_confined(decomposer.layout().family) &&
                        decomposer.design().count() > std::max<Index>(5000, 200 * no_step.size());
  while (fit.converged() && search.advance(fit.end->statistics.shape_score,
                                           fit.end->statistics.shape_information, 1e-5)) {
    decomposer.set_shape(search.shape());
    fit.end = decomposer.linearize(fit.coefficients, no_step);
    if (keeps_up && std::abs(search.step()) < 1) {
      fit.coefficients = solve(decomposer, *fit.end, {});
      continue;
    }
    // The score's error is the square of this, and so is small beside the step that it decides.
    options.tolerance = std::clamp(0.3 * std::abs(search.step()), 2e-5, 0.3);
    fit = newton(decomposer, fit.end, options);
  }
  ShapeCoupling coupling;
  if (fit.converged() && options.penalty.none()) {
    starts.begin_at(fit.end);
    if (!decomposer.layout().family->shape.orthogonal)
      coupling = coupling_at(decomposer, fit.coefficients, search.shape());
  }
  decomposer.set_shape(search.shape());
  return coupling;
}

}  // namespace ridgelab
