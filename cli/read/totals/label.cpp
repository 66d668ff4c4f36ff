#include "cli/read/totals/label.h"

#include <algorithm>
#include <unordered_map>

#include "cli/read/cells/numeral.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

Summary summary_of_word(std::string_view word) {
  using enum Summary;
  static const std::unordered_map<std::string_view, Summary> words{{"total", total},
                                                                   {"totals", total},
                                                                   {"grand total", total},
                                                                   {"sum", total},
                                                                   {"totale", total},
                                                                   {"totaal", total},
                                                                   {"summe", total},
                                                                   {"gesamt", total},
                                                                   {"insgesamt", total},
                                                                   {"合計", total},
                                                                   {"合计", total},
                                                                   {"总计", total},
                                                                   {"Итого", total},
                                                                   {"subtotal", subtotal},
                                                                   {"sub-total", subtotal},
                                                                   {"sub total", subtotal},
                                                                   {"sous-total", subtotal},
                                                                   {"zwischensumme", subtotal},
                                                                   {"小計", subtotal},
                                                                   {"all", all},
                                                                   {"overall", all},
                                                                   {"mean", mean},
                                                                   {"average", mean},
                                                                   {"avg", mean},
                                                                   {"mittelwert", mean},
                                                                   {"moyenne", mean},
                                                                   {"median", median},
                                                                   {"sd", sd},
                                                                   {"std", sd},
                                                                   {"stdev", sd},
                                                                   {"std dev", sd},
                                                                   {"std. dev", sd},
                                                                   {"standard deviation", sd},
                                                                   {"min", least},
                                                                   {"minimum", least},
                                                                   {"max", most},
                                                                   {"maximum", most},
                                                                   {"count", count}};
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
