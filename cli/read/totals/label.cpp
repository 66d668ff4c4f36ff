#include "cli/read/totals/label.h"

#include <algorithm>
#include <unordered_map>

#include "cli/read/cells/cell.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

Summary summary_of_word(std::string_view word) {
  using enum Summary;
  static const auto words = [] {
    std::unordered_map<std::string_view, Summary> all_words;
    const auto add = [&](Summary summary, std::initializer_list<std::string_view> spellings) {
      for (const std::string_view spelling : spellings) all_words.emplace(spelling, summary);
    };
    add(total, {"total", "totals", "grand total", "sum", "totale", "totaal", "summe", "gesamt",
                "insgesamt", "合計", "合计", "总计", "Итого"});
    add(subtotal, {"subtotal", "sub-total", "sub total", "sous-total", "zwischensumme", "小計"});
    add(all, {"all", "overall"});
    add(mean, {"mean", "average", "avg", "mittelwert", "moyenne"});
    add(median, {"median"});
    add(sd, {"sd", "std", "stdev", "std dev", "std. dev", "standard deviation"});
    add(least, {"min", "minimum"});
    add(most, {"max", "maximum"});
    add(count, {"count"});
    return all_words;
  }();
  const auto found = words.find(word);
  return found == words.end() ? none : found->second;
}

}  // namespace

Summary summary_named(std::string_view text) {
  constexpr std::size_t longest = 60;
  if (text.size() > longest) return Summary::none;
  // Identifiers such as "r1042" are too many to look up, and no label is like them.
  if (text.find(' ') == std::string_view::npos && std::ranges::any_of(text, is_digit))
    return Summary::none;
  std::string label = folded(text);
  std::erase_if(label, [](char c) { return c == '(' || c == ')' || c == ':' || c == ','; });
  if (label.ends_with('.')) label.pop_back();
  const Summary whole = summary_of_word(label);
  const std::size_t space = label.find(' ');
  if (whole != Summary::none || space == std::string::npos) return whole;

  const Summary first = summary_of_word(std::string_view(label).substr(0, space));
  const Summary last = summary_of_word(std::string_view(label).substr(label.rfind(' ') + 1));
  if (first == Summary::subtotal || last == Summary::subtotal) return Summary::subtotal;
  if (first == Summary::total || last == Summary::total) return Summary::named_total;
  if (last == Summary::mean) return last;
  return first == Summary::all ? first : Summary::none;
}

}  // namespace ridgelab::cli
