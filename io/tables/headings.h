#pragma once

#include <string>

#include "ridgelab/result.h"

namespace ridgelab::io {

/// Words for a name that programs read: "cv_rmse" is "CV RMSE". They start in lower case.
std::string label_of(const std::string& name);

/// The label with a capital, unless it starts with a symbol such as k or rho.
std::string capitalized(std::string label);

/// The column's label, or else its name in words. The end of an interval also gives the level.
std::string heading_of(const Result& result, const Table& table, const Series& column);

/// The heading over the column and its neighbours, or empty.
std::string group_of(const Table& table, const Series& column);

std::string title_of(const Table& table);

}  // namespace ridgelab::io
