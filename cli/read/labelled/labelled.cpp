#include "cli/read/labelled/labelled.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <initializer_list>

#include "base/text.h"
#include "cli/read/cells/date.h"
#include "cli/read/table/assemble.h"

namespace ridgelab::cli {
namespace {

/// How a package counts time: in steps of days or of months since an origin.
struct Clock {
  double origin = 0;
  double per_day = 0;
  int months = 0;

  [[nodiscard]] Cell cell(double count) const {
    constexpr double farthest = 10'000;
    if (per_day > 0) return {.type = Cell::Type::date, .value = origin + count / per_day};
    if (months == 0 || !(std::abs(count) < farthest))
      return {.type = Cell::Type::number, .value = count};
    const double years = std::floor(count * months / 12);
    const auto month = static_cast<int>(count * months - 12 * years);
    return {.type = Cell::Type::date,
            .value = day_number(1960 + static_cast<int>(years), month + 1, 1)};
  }
};

Clock clock_of(std::string_view format, Package package) {
  const auto starts = [&](std::initializer_list<std::string_view> prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(),
                       [&](auto prefix) { return format.starts_with(prefix); });
  };
  const double from_1960 = day_number(1960, 1, 1);
  if (package == Package::stata) {
    if (starts({"%td", "%-td", "%d", "%-d"})) return {from_1960, 1};
    if (starts({"%tc", "%-tc"})) return {from_1960, 1000 * seconds_per_day};
    if (starts({"%tm", "%-tm"})) return {.months = 1};
    if (starts({"%tq", "%-tq"})) return {.months = 3};
  } else if (package == Package::spss || package == Package::spss_portable) {
    if (starts({"date", "adate", "edate", "jdate", "sdate", "ymdhms", "moyr", "qyr", "wkyr"})) {
      return {day_number(1582, 10, 14), seconds_per_day};
    }
  } else {
    if (starts({"datetime", "dateampm", "e8601dt", "b8601dt", "is8601dt"}))
      return {from_1960, seconds_per_day};
    if (starts({"date", "yymm", "mmddyy", "ddmmyy", "monyy", "yyq", "weekdat", "worddat", "e8601da",
                "b8601da", "is8601da"})) {
      return {from_1960, 1};
    }
  }
  return {};
}

/// Swaps codes for their labels. Numbers with only some values labelled, such as the two ends of a
/// scale, stay numbers. Returns whether the variable now holds labels.
bool apply_labels(Variable& variable, const LabelSet& labels) {
  for (std::string& text : variable.texts) {
    const auto label = labels.of_texts.find(text);
    if (label != labels.of_texts.end() && !text.empty()) text = label->second;
  }
  if (variable.is_text) return true;
  if (!std::all_of(variable.numbers.begin(), variable.numbers.end(), [&](double code) {
        return std::isnan(code) || labels.of_numbers.contains(code);
      })) {
    return false;
  }
  for (const double code : variable.numbers)
    variable.texts.push_back(std::isnan(code) ? "" : labels.of_numbers.at(code));
  variable.numbers.clear();
  variable.is_text = true;
  return true;
}

void load_catalogue(Dataset& dataset, const std::filesystem::path& path,
                    const ReadOptions& options) {
  for (const std::filesystem::path& catalogue :
       {std::filesystem::path(path).replace_extension("sas7bcat"),
        path.parent_path() / "formats.sas7bcat"}) {
    if (std::error_code absent; !std::filesystem::is_regular_file(catalogue, absent)) continue;
    return dataset.load(Bytes::open(catalogue), Package::sas_catalogue, options.encoding);
  }
}

}  // namespace

Data read_labelled(const Bytes& bytes, Package package, const std::string& path,
                   ReadOptions options) {
  Dataset dataset;
  dataset.load(bytes, package, options.encoding);
  if (package == Package::sas && path != "-") load_catalogue(dataset, path, options);
  if (dataset.variables.empty()) refuse("the file holds no table");

  std::vector<std::string> names;
  std::vector<Clock> clocks;
  const auto length = [](const Variable& v) { return std::ssize(v.numbers) + std::ssize(v.texts); };
  const std::ptrdiff_t rows = length(dataset.variables.front());
  for (Variable& variable : dataset.variables) {
    if (length(variable) != rows) refuse("the file is cut short in the middle of a row");
    names.push_back(variable.name);
    clocks.push_back(clock_of(variable.format, package));
    const auto labels = dataset.label_sets.find(variable.label_set);
    if (labels != dataset.label_sets.end() && apply_labels(variable, labels->second))
      options.mixed.push_back(variable.name);
  }

  return tabulate(names, rows, options, [&](BlockScan& scan) {
    for (std::ptrdiff_t& i = scan.block.rows; i < rows; ++i) {
      double* values = scan.next_row();
      for (std::size_t j = 0; j < names.size(); ++j) {
        const Variable& variable = dataset.variables[j];
        const Cell cell = variable.is_text ? Cell{.text = variable.texts[i]}
                                           : clocks[j].cell(variable.numbers[i]);
        values[j] = scan.columns[j].add(cell, i + 1);
      }
    }
  });
}

}  // namespace ridgelab::cli
