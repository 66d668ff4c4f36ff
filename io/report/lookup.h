#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/facts.h"
#include "ridgelab/result.h"

/// What a result holds. A report goes by that, and not by the command that made it.
namespace ridgelab::report {

inline constexpr std::string_view kIntercept = "(Intercept)";

/// Null unless the table is there, with these columns and a row.
const Table* table_with(const Result& result, std::string_view name,
                        std::initializer_list<std::string_view> columns);

const Table* fit_table(const Result& result);
const Table* comparison_table(const Result& result);
const Table* score_table(const Result& result);
bool is_path(const Result& result);
bool is_ranked_study(const Result& result);

using io::fact_text;

bool any_number(const std::vector<double>& values);

/// A new name is appended.
std::size_t place_among(std::vector<std::string>& names, const std::string& name);

}  // namespace ridgelab::report
