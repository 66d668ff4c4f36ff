#include <algorithm>
#include <cmath>
#include <set>

#include "cli/read/cells/unicode.h"
#include "cli/read/labelled/labelled.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

/// A label that is `shared` with another code gains its own code. A saved model may know the level
/// by its label or its code alone, and then that name is used.
std::string level_name(const std::string& code, const std::string& label, bool shared,
                       const KnownColumn* known) {
  if (label.empty()) return code;
  std::string distinct = composed(shared ? fmt::format("{} ({})", label, code) : label);
  for (const std::string& name : {distinct, label, code}) {
    if (known != nullptr && std::ranges::count(known->levels, name) > 0) return name;
  }
  return distinct;
}

/// Names codes so that no two share a name. A code with no label, or a blank one, is its own name.
template <class Code>
std::vector<std::string> level_names(const std::vector<Code>& codes,
                                     std::map<Code, std::string> labels, const KnownColumn* known) {
  for (const Code& code : codes) labels.try_emplace(code);
  std::multiset<std::string> uses;
  for (const auto& [code, label] : labels)
    uses.insert(label.empty() ? fmt::format("{}", code) : label);
  std::vector<std::string> levels;
  for (const Code& code : codes) {
    const std::string& label = labels[code];
    levels.push_back(level_name(fmt::format("{}", code), label, uses.count(label) > 1, known));
  }
  return levels;
}

}  // namespace

void apply_labels(Column& column, std::ptrdiff_t rows, const LabelSet& labels,
                  const KnownColumn* known) {
  if (known != nullptr && known->kind != KnownColumn::Kind::factor) return;
  if (column.kind == Column::Kind::text) {
    column.levels = level_names(column.levels, labels.of_texts, known);
    return;
  }
  if (column.kind != Column::Kind::number || !column.fault.empty()) return;
  std::set<double> present;
  for (std::ptrdiff_t row = 0; row < rows; ++row) {
    if (std::isnan(column[row])) continue;
    if (known == nullptr && !labels.of_numbers.contains(column[row])) return;
    present.insert(column[row] + 0.0);
  }
  if (present.empty()) return;

  std::vector<double> codes(present.begin(), present.end());
  std::vector<double> places(rows);
  for (std::ptrdiff_t row = 0; row < rows; ++row) {
    const auto place = std::ranges::lower_bound(codes, column[row]) - codes.begin();
    places[row] = std::isnan(column[row]) ? column[row] : static_cast<double>(place);
  }
  column = Column::of(column.name, std::move(places), level_names(codes, labels.of_numbers, known),
                      Column::Kind::factor);
  column.codes = std::move(codes);
}

}  // namespace ridgelab::cli
