#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ridgelab/result.h"

namespace ridgelab::cli {

/// The same for spellings that differ only in case or in a last full stop.
std::string word_key(std::string_view spelling);

/// Whether two spellings with one key are an ordinary word as people type it, such as "South",
/// "south" and "SOUTH". In codes such as "A/a", "AaBb" and "Aaa", case carries meaning.
bool is_same_word(std::string_view one, std::string_view other);

/// Maps each slip to the commonest spelling of the same word, and every spelling of true and false
/// to TRUE and FALSE. Notes what it merges, and what it keeps apart although only case differs.
std::map<std::string, std::string> find_aliases(
    const std::string& column, const std::map<std::string, std::ptrdiff_t>& spellings,
    std::vector<Note>& notes);

}  // namespace ridgelab::cli
