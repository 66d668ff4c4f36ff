#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/document/entry.h"

namespace ridgelab::io {

/// Reads a table key by key. The keys asked for are the known ones, so no list of them is kept.
class Keys {
 public:
  explicit Keys(const Entry& table) : table_(table), members_(table.members()) {
    known_.reserve(48);
  }

  /// Unlike the others, this does not make the key a known one.
  [[nodiscard]] bool has(const std::string& key) const { return members_.contains(key); }

  std::optional<Entry> find(const std::string& key);
  /// Fails if the key is missing.
  Entry at(const std::string& key);

  /// Leaves `target` as it is if the key is missing, and then returns false.
  bool read(const std::string& key, auto& target) {
    const auto entry = find(key);
    if (entry) entry->read(target);
    return entry.has_value();
  }

  /// Reads a row of io/option_table.h. Once every key has had its row, the rest are skipped.
  void operator()(auto& target, const char* key, auto... /*flag and help*/) {
    if (rows_read_ < members_.size()) rows_read_ += read(key, target) ? 1 : 0;
  }

  /// Fails, with the nearest name, on a key that was never asked for.
  void refuse_others(std::string_view what = "key") const;

  /// Checks the `format` and `version` that head every stored file.
  void expect_format(const std::string& format, int latest_version);

 private:
  Entry table_;
  std::map<std::string, Entry> members_;
  std::vector<std::string> known_;
  std::size_t rows_read_ = 0;
};

}  // namespace ridgelab::io
