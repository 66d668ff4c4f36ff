#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cli/read/read.h"

namespace ridgelab::cli {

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
