#pragma once

#include <string>
#include <vector>

#include "ridgelab/result.h"

namespace ridgelab::io {

/// The part of a result that suits a screen.
struct Abridged {
  Result result;
  /// The names of the tables that were cut or left out.
  std::vector<std::string> incomplete;
};

/// Leaves out the near dependences, which the verdict gives in sentences. A diagnosis of many
/// predictors keeps only the terms with the largest VIFs, and loses its matrices.
Abridged abridged(const Result& result);

}  // namespace ridgelab::io
