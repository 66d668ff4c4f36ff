#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ridgelab {

/// A view of a sparse matrix in compressed rows (CSR). Row i has the entries from `starts[i]` up to
/// `starts[i + 1]`, whose columns ascend and do not repeat. An entry may be zero, or NaN.
struct SparseRows {
  std::ptrdiff_t rows = 0;
  std::ptrdiff_t cols = 0;
  const std::int64_t* starts = nullptr;
  const std::int32_t* columns = nullptr;
  const double* values = nullptr;
  /// Keeps the arrays alive. Empty when the caller does that.
  std::shared_ptr<const void> owner;

  /// By a search of the row.
  [[nodiscard]] double at(std::ptrdiff_t row, std::ptrdiff_t column) const;
  [[nodiscard]] std::ptrdiff_t entries() const { return starts[rows] - starts[0]; }
  /// Throws `InputError` unless the arrays are as described. `stored` is the length of `columns`
  /// and of `values`.
  void check(std::ptrdiff_t stored) const;
};

/// One variable, in which NaN is a missing value: a strided view of doubles or of floats, or a
/// column of a sparse matrix. One of `values`, `floats` and `sparse` is set.
struct Column {
  enum class Kind {
    number,
    date,    ///< Days since 1970-01-01, with a fraction for the time of day.
    text,    ///< Indices into `levels`. A factor, unless it looks like an identifier.
    factor,  ///< Indices into `levels`, which the source declares to be categories.
  };

  std::string name;
  Kind kind = Kind::number;
  const double* values = nullptr;
  std::ptrdiff_t stride = 1;
  /// The first is the baseline. Readers sort text; declared factors keep their order.
  std::vector<std::string> levels;
  /// Why the column cannot be read, such as a stray word among numbers. Raised if it is used.
  std::string fault;
  /// Keeps `values` alive. Empty when the caller does that.
  std::shared_ptr<const void> owner;
  /// For a factor made of value labels, the number that each level stands for. Otherwise empty.
  std::vector<double> codes;
  const float* floats = nullptr;
  /// Kept alive by `owner`.
  const SparseRows* sparse = nullptr;
  /// Which column of `sparse` this is.
  std::ptrdiff_t place = 0;

  static Column of(std::string name, std::vector<double> values);
  static Column of(std::string name, std::vector<double> codes, std::vector<std::string> levels,
                   Kind kind = Kind::text);

  static Column of(std::string name, std::shared_ptr<const SparseRows> matrix,
                   std::ptrdiff_t place);

  [[nodiscard]] double operator[](std::ptrdiff_t row) const {
    if (values != nullptr) return values[row * stride];
    return floats != nullptr ? floats[row * stride] : sparse->at(row, place);
  }
  /// The same column with `values` set, copied only if it must be.
  [[nodiscard]] Column as_doubles(std::ptrdiff_t rows) const;
  [[nodiscard]] bool has_levels() const { return kind == Kind::text || kind == Kind::factor; }
  /// For each row, the number that `by_level` gives its level. A missing value stays missing.
  [[nodiscard]] std::vector<double> recoded(const std::vector<double>& by_level,
                                            std::ptrdiff_t rows) const;
  /// The numbers behind value labels. Any other column is returned as it is.
  [[nodiscard]] Column unlabelled(std::ptrdiff_t rows) const;
};

/// A table of observations. Copying one copies no values. Messages count its rows from 1.
struct Frame {
  std::vector<Column> columns;
  std::ptrdiff_t rows = 0;
  /// Rows with a missing value are dropped and counted. When false, a missing value is an error,
  /// and the pass that looks for them is saved.
  bool drop_missing = true;
  /// How many rows of the data come before these, for messages.
  std::ptrdiff_t first_row = 0;

  /// By exact name, or else in spite of case and surrounding spaces if just one matches.
  [[nodiscard]] const Column* find(std::string_view name) const;
  /// As `find`, but throws `InputError` with the nearest name.
  [[nodiscard]] const Column& at(std::string_view name) const;
  /// A view of `count` rows from `first` on.
  [[nodiscard]] Frame slice(std::ptrdiff_t first, std::ptrdiff_t count) const;
};

}  // namespace ridgelab
