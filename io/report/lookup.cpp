#include "io/report/lookup.h"

#include <algorithm>
#include <cmath>

namespace ridgelab::report {

bool any_number(const std::vector<double>& values) {
  return std::ranges::any_of(values, [](double value) { return std::isfinite(value); });
}

std::size_t place_among(std::vector<std::string>& names, const std::string& name) {
  const std::size_t place = std::ranges::find(names, name) - names.begin();
  if (place == names.size()) names.push_back(name);
  return place;
}

}  // namespace ridgelab::report
