#include "cli/rehearsal.h"

#include <random>

#include "data/roles.h"
#include "ridgelab/error.h"
#include "ridgelab/partitions.h"

namespace ridgelab::cli {
namespace {

/// Up to this width a whole fit costs next to nothing. Beyond it only roles and method are tried.
constexpr std::ptrdiff_t most_columns_rehearsed = 100;

/// Digits, which will do as numbers, weights or levels.
Frame made_up_like(const Frame& frame) {
  Frame made_up{.rows = 2 * most_columns_rehearsed};
  std::minstd_rand random;
  for (const Column& column : frame.columns) {
    std::vector<double> values(made_up.rows);
    for (double& value : values) value = static_cast<double>(1 + random() % 9);
    made_up.columns.push_back(Column::of(column.name, std::move(values)));
  }
  return made_up;
}

}  // namespace

std::string certain_refusal(const Frame& first_rows, Analysis analysis, const FitOptions& options) {
  analysis.run = {.threads = 1};
  // What the first rows say of time and units need not hold for the file.
  if (analysis.roles.time.empty()) analysis.roles.time = "none";
  const auto refusal_of = [&](const Frame& data) -> std::string {
    try {
      const bool streams = needs_all_rows(data, analysis, options).empty();
      std::vector<Note> unused;
      assign_roles(data, analysis, unused);
      if (streams && std::ssize(data.columns) <= most_columns_rehearsed)
        fit(data, analysis, options);
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  };
  const std::string refusal = refusal_of(made_up_like(first_rows));
  return !refusal.empty() && refusal == refusal_of(first_rows) ? refusal : "";
}

}  // namespace ridgelab::cli
