#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ridgelab/family.h"

namespace ridgelab::io {

struct Document;

/// A value in a JSON or TOML document. It knows its place, so every complaint can name it.
class Entry {
 public:
  /// `source` names the text in messages, and may be empty.
  static Entry from_json(std::string_view text, const std::string& source);
  static Entry from_toml(std::string_view text, const std::string& source);

  [[nodiscard]] bool is_flag() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_table() const;

  /// A single value counts as a list of one.
  [[nodiscard]] std::vector<Entry> items() const;
  /// Sorted by key. A null is a key that was not given.
  [[nodiscard]] std::map<std::string, Entry> members() const;

  void read(bool& target) const;
  void read(std::string& target) const;
  /// Also from "inf", "-inf" and "nan", for which JSON has no numbers.
  void read(double& target) const;
  void read(std::vector<double>& target) const;

  template <std::integral T>
  void read(T& target) const {
    constexpr auto most =
        std::min<std::uint64_t>(std::numeric_limits<T>::max(), std::numeric_limits<int64_t>::max());
    target = static_cast<T>(count(most));
  }

  template <Named Enum>
  void read(Enum& target) const {
    const auto name = as<std::string>();
    try {
      target = from_name<Enum>(name);
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  template <class T>
  void read(std::optional<T>& target) const {
    target = as<T>();
  }

  template <class T>
  void read(std::vector<T>& target) const {
    target.clear();
    for (const Entry& item : items()) target.push_back(item.as<T>());
  }

  template <class T>
  void read(std::map<std::string, T>& target) const {
    for (const auto& [key, member] : members()) member.read(target[key]);
  }

  template <class T>
  [[nodiscard]] T as() const {
    T value{};
    read(value);
    return value;
  }

  /// Throws `InputError`: "study.toml, line 4: `problem`".
  [[noreturn]] void fail(std::string_view problem) const;
  /// Fails with "'design.p' must be `kind`, not 2.5".
  [[noreturn]] void must_be(std::string_view kind) const;

 private:
  struct Place;
  explicit Entry(std::shared_ptr<const Place> place) : place_(std::move(place)) {}
  static Entry root(std::shared_ptr<const Document> document);

  /// A whole number from 0 to `most`.
  [[nodiscard]] std::uint64_t count(std::uint64_t most) const;

  std::shared_ptr<const Place> place_;
};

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
