#include "cli/read/labelled/labels.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "cli/read/cells/unicode.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

/// Names codes so that no two share a name.
class LevelNames {
 public:
  LevelNames(const LabelSet& labels, const KnownColumn* known) : known_(known) {
    for (const auto& [code, label] : labels.of_numbers) uses_.insert(label);
    for (const auto& [code, label] : labels.of_texts) uses_.insert(label);
  }

  /// Notes a code that has to stand for itself, having no label or a blank one.
  void reserve(const std::string& code) { uses_.insert(code); }

  [[nodiscard]] std::string name(const std::string& code, const std::string& label) const {
    if (label.empty()) return code;
    std::string distinct =
        composed(uses_.count(label) > 1 ? fmt::format("{} ({})", label, code) : label);
    if (known_ == nullptr) return distinct;
    for (const std::string& name : {distinct, label, code}) {
      if (std::ranges::count(known_->levels, name) > 0) return name;
    }
    return distinct;
  }

 private:
  const KnownColumn* known_;
  std::multiset<std::string> uses_;
};

template <class Code>
std::vector<std::string> level_names(const std::vector<Code>& codes,
                                     const std::map<Code, std::string>& labels, LevelNames names) {
  const auto label_of = [&](const Code& code) {
    return labels.contains(code) ? labels.at(code) : "";
  };
  for (const Code& code : codes) {
    if (label_of(code).empty()) names.reserve(fmt::format("{}", code));
  }
  std::vector<std::string> levels;
  levels.reserve(codes.size());
  for (const Code& code : codes)
    levels.push_back(names.name(fmt::format("{}", code), label_of(code)));
  return levels;
}

}  // namespace

void apply_labels(Column& column, std::ptrdiff_t rows, const LabelSet& labels,
                  const KnownColumn* known) {
  if (known != nullptr && known->kind != KnownColumn::Kind::factor) return;
  if (column.kind == Column::Kind::text) {
    column.levels = level_names(column.levels, labels.of_texts, {labels, known});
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
  column = Column::of(column.name, std::move(places),
                      level_names(codes, labels.of_numbers, {labels, known}), Column::Kind::factor);
  column.codes = std::move(codes);
}

}  // namespace ridgelab::cli
