#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "cli/read/cells/cell.h"
#include "cli/read/read.h"
#include "cli/read/totals/label.h"

namespace ridgelab::cli {

/// A cell to quote in a message.
struct Example {
  std::ptrdiff_t chunk = 0;
  /// Counted within the chunk, since those before it may not have been read yet.
  std::ptrdiff_t row = 0;
  std::string text;

  [[nodiscard]] bool precedes(const Example& other) const {
    return chunk != other.chunk ? chunk < other.chunk : row < other.row;
  }
};

/// What one column's cells look like. Tallies give the same total in whatever order they merge.
struct Tally {
  static constexpr std::size_t most_spellings = 1000;
  static constexpr std::size_t most_units = 4;

  std::array<std::ptrdiff_t, form_count> counts{};
  /// The earliest cell of each form.
  std::map<Form, Example> examples;
  /// The earliest cell with each unit, a bare number having the empty one.
  std::map<std::string, Example> units;
  /// How often each word occurs. Emptied when there are too many for them to be categories.
  std::map<std::string, std::ptrdiff_t> spellings;
  bool many_spellings = false;
  /// How many cells hold each kind of label, such as "Total".
  std::array<std::ptrdiff_t, summary_count> summaries{};

  [[nodiscard]] std::ptrdiff_t count(Form form) const {
    return counts.at(static_cast<std::size_t>(form));
  }
  [[nodiscard]] std::ptrdiff_t count(bool (*wanted)(Form)) const;
  /// The earliest cell of any wanted form, or null.
  [[nodiscard]] const Example* first(bool (*wanted)(Form)) const;

  void merge(const Tally& other);
};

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
