#include <cmath>

#include "io/document/json.h"
#include "io/numbers.h"
#include "io/tables/wording.h"
#include "io/tables/writers.h"

namespace ridgelab::io {
namespace {

void append_json(std::string& text, const Series& series, std::size_t row) {
  if (series.kind == Series::Kind::text) {
    text += series.texts[row].empty() ? "null" : json::of(series.texts[row]);
  } else if (!std::isfinite(series.numbers[row])) {
    text += "null";
  } else if (series.kind == Series::Kind::flag) {
    text += json::of(series.numbers[row] != 0);
  } else {
    append_exact(text, series.numbers[row]);
  }
}

// All of these append to one string, because a table may have millions of rows.

/// Starts a member of the outermost object.
std::string& append_key(std::string& text, const std::string& key) {
  return text.append(text.empty() ? "{\n  " : ",\n  ").append(json::of(key)).append(": ");
}

void append_column(std::string& text, const Series& series) {
  append_key(text, series.name) += '[';
  for (std::size_t row = 0; row < series.size(); ++row) {
    if (row > 0) text += ", ";
    append_json(text, series, row);
  }
  text += ']';
}

void append_table(std::string& text, const Table& table) {
  if (table.shape == Table::Shape::columns) {
    for (const Series& series : table.columns) append_column(text, series);
    return;
  }
  std::vector<std::string> keys;
  for (const Series& series : table.columns) {
    keys.push_back((keys.empty() ? "" : ", ") + json::of(series.name) + ": ");
  }
  const auto append_record = [&](std::size_t row) {
    text += '{';
    for (std::size_t j = 0; j < keys.size(); ++j)
      append_json(text.append(keys[j]), table.columns[j], row);
    text += '}';
  };
  append_key(text, table.name);
  if (table.shape == Table::Shape::record) return append_record(0);
  text += '[';
  for (std::size_t row = 0; row < table.rows(); ++row) {
    text += row == 0 ? "\n    " : ",\n    ";
    append_record(row);
  }
  text += table.rows() == 0 ? "]" : "\n  ]";
}

std::string group_to_json(const ColumnGroup& group) {
  return json::object({{"name", json::of(group.name)}, {"columns", json::of(group.columns)}});
}

}  // namespace

std::string write_json(const Result& result, const std::vector<const Table*>& tables) {
  std::string text;
  append_key(text, "verdict").append(json::of(result.verdict));
  for (const Series& fact : result.facts.columns) {
    if (result.find(fact.name) == nullptr) append_json(append_key(text, fact.name), fact, 0);
  }
  json::Members grouped;
  for (const Table* table : tables) {
    if (table != &result.facts) append_table(text, *table);
    const std::vector<ColumnGroup> groups = column_groups(*table);
    if (!groups.empty()) grouped.emplace_back(table->name, json::list_of(groups, group_to_json));
  }
  if (!grouped.empty()) append_key(text, "column_groups").append(json::object(grouped));
  if (const auto procedure = procedure_of(result, RenderOptions().digits); !procedure.empty()) {
    append_key(text, "procedure").append(json::of(procedure));
  }
  Table notes{.name = "notes"};
  for (const Note& note : result.notes) notes.add({{"code", note.code}, {"message", note.message}});
  append_table(text, notes);
  return std::move(text) + "\n}\n";
}

}  // namespace ridgelab::io
