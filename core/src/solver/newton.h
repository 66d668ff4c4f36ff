#pragma once

#include <memory>
#include <string>

#include "solver/solve.h"

namespace ridgelab {

/// Where Newton's method ended.
struct Optimum {
  /// Under quasi-complete separation, some rows lie on the boundary.
  enum class Status { converged, separated, quasi_separated, stalled };
  Status status = Status::converged;
  /// Over the design. Under separation, a direction in which the likelihood rises for ever.
  Vector coefficients;
  /// Taken so near the optimum that it serves as the quadratic there.
  std::shared_ptr<Quadratic> end;

  [[nodiscard]] bool converged() const { return status == Status::converged; }
};

struct NewtonOptions {
  Penalty penalty;
  /// Stop once a full step moved no linear predictor by more than this. The weights are then right
  /// to its square, and unless the steps are damped, the coefficients to its fourth power.
  double tolerance = 2e-5;
  /// Of the last quadratic. Its spectrum has all the digits, and most callers go on to use it.
  Wanted wanted = Wanted::spectrum;
};

/// Around the model with an intercept alone, or with nothing.
std::shared_ptr<Quadratic> null_model(const Decomposer& decomposer);

/// What follows "did not converge", if the family's link is the likely cause.
std::string convergence_advice(Family family);

/// Minimises the penalised deviance. The first step is taken from `start`, which may come from a
/// fit with another penalty.
Optimum newton(const Decomposer& decomposer, std::shared_ptr<Quadratic> start,
               const NewtonOptions& options);

}  // namespace ridgelab
