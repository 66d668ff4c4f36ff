#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "cli/read/read.h"
#include "cli/read/table/tally.h"

namespace ridgelab::cli {

/// How to turn one column's cells into values.
struct Reading {
  /// Empty for a column that is left out.
  std::string name;
  Column::Kind kind = Column::Kind::number;
  /// Take each cell's `Meaning::other`.
  bool other = false;
  /// The level that a spelling stands for, where that is not itself.
  std::map<std::string, std::string> aliases;
  std::string fault;
  /// What the caller says of the column, or null. It points into the options.
  const KnownColumn* known = nullptr;

  bool operator==(const Reading&) const = default;
};

struct Plan {
  std::vector<Reading> columns;
  std::vector<Note> notes;

  /// Whether cells read under one plan have the values that the other would give them.
  [[nodiscard]] bool converts_like(const Plan& other) const;
};

/// What is known of a table apart from its cells.
struct Setting {
  const std::vector<std::string>& names;
  const ReadOptions& options;
  /// Zero unless the table is delimited text.
  char delimiter = 0;
  /// How many of the file's rows come before each chunk.
  std::span<const std::ptrdiff_t> rows_before;
};

/// Decides what each column holds. The rules are in docs/data-files.md.
Plan make_plan(std::span<const Tally> tallies, const Setting& setting);

}  // namespace ridgelab::cli
