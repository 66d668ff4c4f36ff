#pragma once

#include <string>
#include <utility>
#include <vector>

#include "data/calendar.h"

// What the values of a column say about its role. The profiles of any parts of a table merge into
// the profile of the whole, so a role cannot depend on how the rows were cut.
namespace ridgelab {

/// A sample of distinct values: those with the least hashes, each with whether it occurs twice.
/// It holds all of them up to `kSize` (the "k minimum values" of Bar-Yossef et al. 2002).
struct DistinctValues {
  static constexpr std::size_t kSize = 4096;
  /// By hash. Each is a whole number that a double holds exactly.
  std::vector<std::pair<double, bool>> sample;

  static DistinctValues of(const Column& column, Index rows);
  void merge(const DistinctValues& other);

  /// At most `kSize`.
  [[nodiscard]] std::size_t count() const { return sample.size(); }
  [[nodiscard]] bool any_repeats() const;
};

struct ColumnProfile {
  Column::Kind kind = Column::Kind::number;
  std::string fault;
  bool empty = true;
  /// The parts disagree on its kind.
  bool mixed = false;
  /// Of text, and of numbers that may identify rows: whether any value is a word, or has a
  /// fraction.
  bool has_word = false;
  bool has_fraction = false;
  DistinctValues distinct;
  /// The label that sorts first.
  std::string example;

  /// An ordinary column of numbers is read only up to its first value.
  static ColumnProfile of(const Column& column, Index rows);
  void merge(const ColumnProfile& other);
};

/// What parts can tell of whether a column orders the rows. They can only rule it out.
struct TimeProfile {
  Notations notations = 0;
  /// Rows that have a time, and those whose time an earlier row of their own part has.
  Index dated = 0;
  Index repeats = 0;
  /// The columns that may name units, by place, with their values.
  std::vector<std::pair<Index, DistinctValues>> units;

  void merge(const TimeProfile& other);
};

struct TableProfile {
  Index rows = 0;
  std::vector<ColumnProfile> columns;
  /// For each column, unless the search for a time is off.
  std::vector<TimeProfile> times;

  /// `group` is the column that the user gave as one, if any.
  static TableProfile of(const Frame& frame, bool with_times, const Column* group);
  void merge(const TableProfile& other);
};

}  // namespace ridgelab
