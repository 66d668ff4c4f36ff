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

  /// Leaves `target` as it is if the key is missing.
  template <class T>
  void read(const std::string& key, T& target) {
    if (const auto entry = find(key)) entry->read(target);
  }

  /// Reads a row of io/option_table.h.
  void operator()(auto& target, const char* key, auto... /*flag and help*/) { read(key, target); }

  /// Fails, with the nearest name, on a key that was never asked for.
  void refuse_others(std::string_view what = "key") const;

  /// Checks the `format` and `version` that head every stored file.
  void expect_format(const std::string& format, int latest_version);

 private:
  Entry table_;
  std::map<std::string, Entry> members_;
  std::vector<std::string> known_;
};

}  // namespace ridgelab::io
