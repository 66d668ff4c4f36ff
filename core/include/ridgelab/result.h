#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ridgelab {

/// One column of a result table. NaN, or empty text, is a value that does not exist.
struct Series {
  enum class Kind { real, integer, flag, text };
  /// What the values are, which decides how they are rounded and shown to people.
  enum class Role {
    other,
    estimate,      ///< A coefficient, to be read against the interval in its row.
    standardized,  ///< The same on the standardised scale.
    lower,         ///< The ends of an interval, which are rounded alike.
    upper,
    p_value,
    index,       ///< Read against fixed thresholds, as a correlation or a leverage is.
    response,    ///< Observed or fitted. These differ from row to row by much less than their size.
    prediction,  ///< The same, rounded alike with the other columns of this role.
    keyword,     ///< Text that programs match on, which people see as words.
    duplicate,   ///< A copy of another column, which only programs need.
  };

  std::string name;
  Kind kind = Kind::real;
  std::vector<double> numbers;  ///< For every kind but text.
  std::vector<std::string> texts;
  /// A heading over this column and its neighbours that have the same one, such as "Least squares".
  std::string group;
  /// The heading for people, used as it is. Empty spells out the name: "cv_rmse" is "CV RMSE".
  std::string label;
  Role role = Role::other;

  [[nodiscard]] std::size_t size() const {
    return kind == Kind::text ? texts.size() : numbers.size();
  }
};

/// A named value on its way into a table.
struct Field {
  Field(std::string key, double value) : name(std::move(key)), number(value) {}
  Field(std::string key, std::string value)
      : name(std::move(key)), kind(Series::Kind::text), text(std::move(value)) {}
  template <std::integral T>
  Field(std::string key, T value)
      : name(std::move(key)),
        kind(std::same_as<T, bool> ? Series::Kind::flag : Series::Kind::integer),
        number(static_cast<double>(value)) {}

  /// These describe the column that the field starts.
  Field&& labelled(const char* words) && {
    label = words;
    return std::move(*this);
  }
  Field&& as(Series::Role what) && {
    role = what;
    return std::move(*this);
  }

  std::string name;
  Series::Kind kind = Series::Kind::real;
  Series::Role role = Series::Role::other;
  double number = 0;
  std::string text;
  const char* label = "";
};

struct Table {
  /// How the table reads as structured data.
  enum class Shape {
    rows,     ///< A list of records under the table's name.
    record,   ///< One record under the table's name.
    columns,  ///< Each column a list under its own name.
  };

  std::string name;
  std::string title;
  Shape shape = Shape::rows;
  std::vector<Series> columns;
  /// Sentences on what the headings leave unsaid.
  std::string legend;

  /// Appends a row. A new name starts a column, and cells that no field fills have no value.
  void add(const std::vector<Field>& row);
  /// Fills more cells of the last row.
  void extend(std::span<const Field> fields);
  void extend(std::initializer_list<Field> fields) { extend(std::span(fields)); }

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
  [[nodiscard]] const Series* find(std::string_view column) const;
  [[nodiscard]] const Series* find(Series::Role role) const;
  [[nodiscard]] const std::vector<double>& numbers(std::string_view column) const;
  [[nodiscard]] const std::vector<std::string>& texts(std::string_view column) const;
};

/// Something that the user should know about a result. Programs match on `code`.
struct Note {
  std::string code;
  std::string message;
};

/// What every command returns: plain tables, which each front end shows in its own way.
struct Result {
  /// What made it, which says what tables and facts it has.
  enum class Kind {
    other,
    fit,
    path,
    comparison,
    diagnosis,
    prediction,
    study,
    derivation,
    reproduction
  };

  Kind kind = Kind::other;
  /// The finding in plain words, a sentence each. It is shown first.
  std::vector<std::string> verdict;
  /// One row of single values, such as `n` and `method`.
  Table facts{.name = "facts", .shape = Table::Shape::record};
  /// The first is the main one.
  std::vector<Table> tables;
  std::vector<Note> notes;

  [[nodiscard]] const Table* find(std::string_view name) const;
  [[nodiscard]] const Table& table(std::string_view name) const;
  [[nodiscard]] double fact(std::string_view name) const { return facts.numbers(name).front(); }
  [[nodiscard]] bool has_note(std::string_view code) const;
};

}  // namespace ridgelab
