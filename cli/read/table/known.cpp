#include "cli/read/table/known.h"

#include <cmath>

#include "cli/read/cells/cell.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {

std::vector<const KnownColumn*> match_known(const std::vector<std::string>& names,
                                            const ReadOptions& options) {
  std::vector<const KnownColumn*> matches(names.size());
  if (!options.known) return matches;
  std::map<std::string_view, std::size_t> exact;
  std::map<std::string, std::size_t> caseless_names;
  for (std::size_t j = 0; j < names.size(); ++j) {
    exact.emplace(names[j], j);
    caseless_names.emplace(folded(names[j]), j);
  }
  for (const KnownColumn& column : *options.known) {
    const auto like = caseless_names.find(folded(column.name));
    if (like == caseless_names.end()) continue;
    const auto same = exact.find(column.name);
    const std::size_t j = same != exact.end() ? same->second : like->second;
    if (matches[j] == nullptr) matches[j] = &column;
  }
  return matches;
}

KnownLevels::KnownLevels(const std::vector<std::string>& levels)
    : levels_(levels.begin(), levels.end()) {
  for (const std::string& level : levels) by_word_.emplace(word_key(level), level);
  for (const std::string& level : levels) {
    const double value = number_in(level);
    if (std::isnan(value) ||
        level != RawCell{.type = RawCell::Type::number, .value = value}.spelling()) {
      by_value_.clear();
      break;
    }
    by_value_.emplace(value, level);
  }
}

std::optional<std::string> KnownLevels::level_of(const std::string& spelling) const {
  if (levels_.contains(spelling)) return spelling;
  std::set<std::string_view> candidates;
  if (!by_value_.empty()) {
    const Meaning meaning = interpret({.text = spelling});
    if (meaning.form == Form::absence) return std::nullopt;
    for (const double value : {meaning.usual, meaning.other}) {
      if (!std::isnan(value) && by_value_.contains(value)) candidates.insert(by_value_.at(value));
    }
  }
  const auto [first, last] = by_word_.equal_range(word_key(spelling));
  for (auto level = first; level != last; ++level) {
    if (is_same_word(spelling, level->second)) candidates.insert(level->second);
  }
  return candidates.size() == 1 ? std::string(*candidates.begin()) : spelling;
}

}  // namespace ridgelab::cli
