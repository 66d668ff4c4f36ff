#include <algorithm>

#include "cli/read/cells/unicode.h"
#include "cli/read/table/known.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_letter(char c) { return is_capital(c) || is_small_letter(c) || (c & 0x80) != 0; }

std::vector<std::string_view> runs_of_letters(std::string_view text) {
  std::vector<std::string_view> runs;
  for (std::string_view::iterator at = text.begin();;) {
    const std::string_view::iterator first = std::find_if(at, text.end(), is_letter);
    if (first == text.end()) return runs;
    at = std::find_if_not(first, text.end(), is_letter);
    runs.emplace_back(first, at);
  }
}

/// People type a word in small letters, in capitals, or with one capital at its start.
bool has_usual_case(std::string_view run) {
  return std::ranges::none_of(run.substr(1), is_capital) ||
         std::ranges::none_of(run, is_small_letter);
}

/// Genotypes, haplotypes and credit ratings are short, lack vowels, repeat their letters, or run
/// through the alphabet, as "Aa", "Rr", "AABB", "Baa" and "abc" do.
bool is_ordinary_word(std::string_view run) {
  const std::string word = caseless(run);
  constexpr std::size_t two_wide_letters = 4;
  if (!is_ascii(word))
    return word.size() > two_wide_letters || std::ranges::any_of(word, is_small_letter);
  if (word == "no" || word == "ja" || word == "on" || word == "off" || word == "all") return true;
  bool pairs = word.size() % 2 == 0;
  bool alphabet = true;
  for (std::size_t i = 1; i < word.size(); ++i) {
    pairs = pairs && (i % 2 == 0 || word[i] == word[i - 1]);
    alphabet = alphabet && word[i] == word[i - 1] + 1;
  }
  return std::set<char>(word.begin(), word.end()).size() >= 3 && !pairs && !alphabet &&
         word.find_first_of("aeiouy") != std::string::npos;
}

std::string quoted_level(const std::string& spelling) {
  return fmt::format("'{}'", excerpt(spelling));
}

}  // namespace

std::string word_key(std::string_view spelling) {
  std::string key = caseless(spelling);
  if (key.ends_with('.')) key.pop_back();
  return key;
}

bool is_same_word(std::string_view one, std::string_view other) {
  const std::vector<std::string_view> ones = runs_of_letters(one);
  const std::vector<std::string_view> others = runs_of_letters(other);
  if (ones == others) return !ones.empty();
  if (ones.size() != others.size()) return false;
  bool word_differs = false;
  for (std::size_t i = 0; i < ones.size(); ++i) {
    if (ones[i] == others[i]) continue;
    if (!has_usual_case(ones[i]) || !has_usual_case(others[i])) return false;
    word_differs = word_differs || is_ordinary_word(ones[i]);
  }
  return word_differs;
}

std::map<std::string, std::string> find_aliases(
    const std::string& column, const std::map<std::string, std::ptrdiff_t>& spellings,
    std::vector<Note>& notes) {
  std::map<std::string, std::vector<std::string>> words;
  for (const auto& [spelling, count] : spellings) words[word_key(spelling)].push_back(spelling);

  std::map<std::string, std::string> aliases;
  std::vector<std::string> merged;
  std::vector<std::string> apart;
  for (const auto& [key, forms] : words) {
    const bool logical = key == "true" || key == "false";
    std::string level = std::ranges::max(forms, {}, [&](auto& form) { return spellings.at(form); });
    if (logical) level = key == "true" ? "TRUE" : "FALSE";
    const auto is_slip = [&](const std::string& form) {
      return form == level || is_same_word(form, level);
    };
    if (!logical && !std::ranges::all_of(forms, is_slip)) {
      for (const std::string& form : forms) apart.push_back(quoted_level(form));
      continue;
    }
    for (const std::string& form : forms) {
      if (form == level) continue;
      aliases.emplace(form, level);
      if (!logical) merged.push_back(quoted_level(form) + " as " + quoted_level(level));
    }
  }
  if (!merged.empty()) {
    notes.push_back(
        {"levels_merged", fmt::format("In column '{}', read {}.", column, listed(merged))});
  }
  if (!apart.empty()) {
    notes.push_back(
        {"levels_kept_apart",
         fmt::format("In column '{}', {} are separate levels, since case can matter in a code.",
                     column, listed(apart))});
  }
  return aliases;
}

}  // namespace ridgelab::cli
