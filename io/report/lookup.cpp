#include "io/report/lookup.h"

#include <algorithm>
#include <cmath>

#include "io/tables/study_sheets.h"

namespace ridgelab::report {

const Table* table_with(const Result& result, std::string_view name,
                        std::initializer_list<std::string_view> columns) {
  const Table* table = result.find(name);
  if (table == nullptr || table->rows() == 0) return nullptr;
  for (const std::string_view column : columns) {
    if (table->find(column) == nullptr) return nullptr;
  }
  return table;
}

const Table* fit_table(const Result& result) {
  if (result.find("parameters") == nullptr) return nullptr;
  return table_with(result, "coefficients", {"term", "estimate", "unbiased", "standardized"});
}

const Table* comparison_table(const Result& result) {
  return table_with(result, "methods", {"method", "cv_gap", "test_gap"});
}

const Table* score_table(const Result& result) {
  return table_with(result, "scores", {"designs", "method", "mean_ratio"});
}

bool is_path(const Result& result) {
  return table_with(result, "criteria", {"edf"}) != nullptr &&
         result.find("standardized") != nullptr;
}

bool is_ranked_study(const Result& result) {
  return io::is_study(result) && table_with(result, "ranking", {"method"}) != nullptr;
}

bool any_number(const std::vector<double>& values) {
  return std::ranges::any_of(values, [](double value) { return std::isfinite(value); });
}

std::size_t place_among(std::vector<std::string>& names, const std::string& name) {
  const std::size_t place = std::ranges::find(names, name) - names.begin();
  if (place == names.size()) names.push_back(name);
  return place;
}

}  // namespace ridgelab::report
