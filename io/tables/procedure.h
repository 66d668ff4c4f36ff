#pragma once

#include <string>
#include <vector>

#include "ridgelab/result.h"

/// Sentences on how a result's numbers were obtained. Each is empty where it does not apply.
namespace ridgelab::io {

/// What a reader needs beside any one table: the method and its tuning, and the kind of errors and
/// intervals.
std::vector<std::string> procedure_of(const Result& result, int digits);

/// Which covariance was used, why, and on how many degrees of freedom.
std::string sentence_on_errors(const Result& result, int digits);

std::string sentence_on_intervals(const Result& result);

/// Such as "leave-one-out error" for "loocv".
std::string criterion_words(const std::string& name);

}  // namespace ridgelab::io
