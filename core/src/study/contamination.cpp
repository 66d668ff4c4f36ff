#include "study/contamination.h"

#include <cmath>

#include "ridgelab/text.h"
#include "study/cell.h"

namespace ridgelab {

std::vector<Contamination> contaminations(const StudyDesign& design, const Population& population,
                                          Family family) {
  constexpr double farthest = 1e6;
  const bool asked = std::ranges::any_of(design.contamination, [](double x) { return x != 0; });
  if (!asked && !(design.shift.empty() && design.leverage.empty()))
    refuse("shift and leverage move the contaminated rows; give their share as contamination");
  if (!asked) return {Contamination()};
  const auto checked = [&](const char* name, const std::vector<double>& given, double preset) {
    for (const double value : given) {
      if (!(std::abs(value) <= farthest))
        refuse("{} must lie between {} and {}, not {}", name, -farthest, farthest, value);
    }
    return given.empty() ? std::vector{preset} : given;
  };
  const std::vector<double> shifts = checked("shift", design.shift, family.linear() ? 10 : 2);
  const std::vector<double> leverages = checked("leverage", design.leverage, 0);
  const Vector deviations =
      (population.eigen.vectors.cwiseAbs2() * population.eigen.values).cwiseSqrt();

  std::vector<Contamination> all;
  for (const double share : design.contamination) {
    if (!(share >= 0 && share <= 0.5))
      refuse("contamination is a share of the rows from 0 to 0.5, not {}", share);
    if (share == 0) {
      all.emplace_back();
      continue;
    }
    const Index rows = std::llround(share * static_cast<double>(population.n));
    if (rows == 0) refuse("contamination = {} is not one row of n = {}", share, population.n);
    for (const double shift : shifts) {
      for (const double leverage : leverages)
        all.push_back({share, shift, leverage, rows, leverage * deviations});
    }
  }
  return all;
}

}  // namespace ridgelab
