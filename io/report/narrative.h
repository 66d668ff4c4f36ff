#pragma once

#include <string>
#include <vector>

#include "io/report/background.h"
#include "io/report/sources.h"
#include "ridgelab/result.h"

namespace ridgelab::report {

/// The words of a report.
struct Narrative {
  /// Empty for a kind of result that has no narrative.
  std::string title;
  /// Follows the verdict, for the results that seldom have one.
  std::string summary;
  /// How the result was got, as a paper would say it.
  std::string methods;
  std::vector<Source> sources;
};

Narrative narrative_of(const Result& result, const Background& background);

}  // namespace ridgelab::report
