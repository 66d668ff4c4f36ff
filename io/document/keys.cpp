#include <fmt/format.h>

#include <algorithm>

#include "io/document/entry.h"
#include "ridgelab/run.h"

namespace ridgelab::io {

std::optional<Entry> Keys::find(const std::string& key) {
  known_.push_back(key);
  const auto member = members_.find(key);
  return member == members_.end() ? std::nullopt : std::optional(member->second);
}

Entry Keys::at(const std::string& key) {
  const auto entry = find(key);
  if (!entry) table_.fail(fmt::format("the key '{}' is missing", key));
  return *entry;
}

void Keys::refuse_others(std::string_view what) const {
  for (const auto& [key, entry] : members_) {
    if (std::ranges::find(known_, key) == known_.end()) entry.fail(unknown_name(what, key, known_));
  }
}

void Keys::expect_format(const std::string& format, int latest_version) {
  const auto name = find("format");
  if (!name || !name->is_text() || name->as<std::string>() != format) {
    table_.fail(fmt::format("this is not a {} file", format));
  }
  const int found = at("version").as<int>();
  if (found < 1) at("version").must_be("1 or more");
  if (found > latest_version) {
    table_.fail(fmt::format(
        "this file has format version {}, from a later release; ridgelab {} reads up to version "
        "{}, so upgrade to open it",
        found, version(), latest_version));
  }
}

}  // namespace ridgelab::io
