#include <cmath>

#include "io/document/json.h"
#include "io/numbers.h"
#include "io/tables/procedure.h"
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

/// Appends to one string throughout, because a table may have millions of rows.
class JsonResult {
 public:
  std::string& member(const std::string& key) {
    text_ += text_.empty() ? "{\n  " : ",\n  ";
    return text_.append(json::of(key)).append(": ");
  }

  void add(const Table& table) {
    if (table.shape == Table::Shape::columns) {
      for (const Series& series : table.columns) add_column(series);
      return;
    }
    std::vector<std::string> keys;
    for (const Series& series : table.columns) {
      keys.push_back((keys.empty() ? "" : ", ") + json::of(series.name) + ": ");
    }
    member(table.name);
    if (table.shape == Table::Shape::record) return add_record(table, keys, 0);
    text_ += '[';
    for (std::size_t row = 0; row < table.rows(); ++row) {
      text_ += row == 0 ? "\n    " : ",\n    ";
      add_record(table, keys, row);
    }
    text_ += table.rows() == 0 ? "]" : "\n  ]";
  }

  std::string finish() { return std::move(text_.append("\n}\n")); }

 private:
  void add_column(const Series& series) {
    member(series.name) += '[';
    for (std::size_t row = 0; row < series.size(); ++row) {
      if (row > 0) text_ += ", ";
      append_json(text_, series, row);
    }
    text_ += ']';
  }

  void add_record(const Table& table, const std::vector<std::string>& keys, std::size_t row) {
    text_ += '{';
    for (std::size_t j = 0; j < keys.size(); ++j) {
      append_json(text_.append(keys[j]), table.columns[j], row);
    }
    text_ += '}';
  }

  std::string text_;
};

std::string group_to_json(const ColumnGroup& group) {
  return json::object({{"name", json::of(group.name)}, {"columns", json::of(group.columns)}});
}

}  // namespace

std::string write_json(const Result& result, const std::vector<const Table*>& tables) {
  JsonResult out;
  out.member("verdict").append(json::of(result.verdict));
  for (const Series& fact : result.facts.columns) {
    if (result.find(fact.name) == nullptr) append_json(out.member(fact.name), fact, 0);
  }
  json::Members grouped;
  for (const Table* table : tables) {
    if (table != &result.facts) out.add(*table);
    const std::vector<ColumnGroup> groups = column_groups(*table);
    if (!groups.empty()) grouped.emplace_back(table->name, json::list_of(groups, group_to_json));
  }
  if (!grouped.empty()) out.member("column_groups").append(json::object(grouped));
  if (const auto procedure = procedure_of(result, RenderOptions().digits); !procedure.empty()) {
    out.member("procedure").append(json::of(procedure));
  }
  Table notes{.name = "notes"};
  for (const Note& note : result.notes) notes.add({{"code", note.code}, {"message", note.message}});
  out.add(notes);
  return out.finish();
}

}  // namespace ridgelab::io
