#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cli/read/read.h"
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

/// For each of a table's names, what the options say of that column, or null. Names are matched as
/// `Frame::find` matches them.
std::vector<const KnownColumn*> match_known(const std::vector<std::string>& names,
                                            const ReadOptions& options);

/// Finds the level of a known factor that a cell stands for.
class KnownLevels {
 public:
  explicit KnownLevels(const std::vector<std::string>& levels);

  /// A spelling that stands for no level is returned as it is, and a missing value as nothing.
  [[nodiscard]] std::optional<std::string> level_of(const std::string& spelling) const;

 private:
  std::set<std::string_view> levels_;
  std::multimap<std::string, std::string_view> by_word_;
  /// Empty unless every level is a number as the program spells it.
  std::map<double, std::string_view> by_value_;
};

}  // namespace ridgelab::cli
