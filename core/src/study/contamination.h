#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "ridgelab/study.h"

namespace ridgelab {

struct Population;

/// The rows of each replication that do not follow the model. They are chosen at random.
struct Contamination {
  /// As the design has them. The last two are NaN if the share is 0.
  double share = 0;
  double shift = kNaN;
  double leverage = kNaN;
  Index rows = 0;
  /// What is added to each of their predictors, before their responses are drawn.
  Vector displacement;
};

/// Crosses the design's shares, shifts and leverages.
std::vector<Contamination> contaminations(const StudyDesign& design, const Population& population,
                                          Family family);

}  // namespace ridgelab
