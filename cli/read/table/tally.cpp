#include <iterator>

#include "cli/read/table/plan.h"

namespace ridgelab::cli {
namespace {

template <class Key>
void keep_earliest(std::map<Key, Example>& kept, const std::map<Key, Example>& more) {
  for (const auto& [key, example] : more) {
    Example& earliest = kept.try_emplace(key, example).first->second;
    if (example.precedes(earliest)) earliest = example;
  }
}

}  // namespace

std::ptrdiff_t Tally::count(bool (*wanted)(Form)) const {
  std::ptrdiff_t total = 0;
  for (const auto& [form, example] : examples) total += wanted(form) ? count(form) : 0;
  return total;
}

const Example* Tally::first(bool (*wanted)(Form)) const {
  const Example* earliest = nullptr;
  for (const auto& [form, example] : examples) {
    if (wanted(form) && (earliest == nullptr || example.precedes(*earliest))) earliest = &example;
  }
  return earliest;
}

void Tally::merge(const Tally& other) {
  for (std::size_t form = 0; form < form_count; ++form) counts.at(form) += other.counts.at(form);
  for (std::size_t i = 0; i < summary_count; ++i) summaries.at(i) += other.summaries.at(i);
  keep_earliest(examples, other.examples);
  keep_earliest(units, other.units);
  while (units.size() > most_units) units.erase(std::prev(units.end()));
  for (const auto& [spelling, count] : other.spellings) spellings[spelling] += count;
  many_spellings = many_spellings || other.many_spellings || spellings.size() > most_spellings;
  if (many_spellings) spellings.clear();
}

}  // namespace ridgelab::cli
