#include "io/stored_result.h"

#include "io/document/json.h"
#include "io/document/keys.h"

template <>
struct ridgelab::Spelling<ridgelab::Series::Kind> {
  static constexpr auto what = "kind of column";
  static constexpr std::array names{"real", "integer", "flag", "text"};
};

template <>
struct ridgelab::Spelling<ridgelab::Table::Shape> {
  static constexpr auto what = "shape of table";
  static constexpr std::array names{"rows", "record", "columns"};
};

namespace ridgelab::io {
namespace {

std::string store_series(const Series& series) {
  const bool text = series.kind == Series::Kind::text;
  json::Members members{{"name", json::of(series.name)}, {"kind", json::of(series.kind)}};
  if (!series.group.empty()) members.emplace_back("group", json::of(series.group));
  members.emplace_back("values", text ? json::of(series.texts) : json::of(series.numbers));
  return json::object(members);
}

std::string store_table(const Table& table) {
  constexpr auto lines = json::Layout::line_each;
  return json::object({{"name", json::of(table.name)},
                       {"title", json::of(table.title)},
                       {"shape", json::of(table.shape)},
                       {"columns", json::list_of(table.columns, store_series, lines)}},
                      lines);
}

std::string store_note(const Note& note) {
  return json::object({{"code", json::of(note.code)}, {"message", json::of(note.message)}});
}

Table restore_table(const Entry& entry) {
  Keys keys(entry);
  Table table;
  keys.at("name").read(table.name);
  keys.at("title").read(table.title);
  keys.at("shape").read(table.shape);
  for (const Entry& column : keys.at("columns").items()) {
    Keys fields(column);
    Series& series = table.columns.emplace_back();
    fields.at("name").read(series.name);
    fields.at("kind").read(series.kind);
    fields.read("group", series.group);
    if (series.kind == Series::Kind::text) {
      fields.at("values").read(series.texts);
    } else {
      fields.at("values").read(series.numbers);
    }
    if (series.size() != (table.shape == Table::Shape::record ? 1 : table.rows())) {
      column.fail("the columns of table '" + table.name + "' differ in length");
    }
  }
  return table;
}

}  // namespace

std::string store_result(const Result& result) {
  constexpr auto lines = json::Layout::line_each;
  return json::object({{"verdict", json::of(result.verdict)},
                       {"facts", store_table(result.facts)},
                       {"tables", json::list_of(result.tables, store_table, lines)},
                       {"notes", json::list_of(result.notes, store_note, lines)}},
                      lines);
}

Result restore_result(const Entry& entry) {
  Keys keys(entry);
  Result result;
  keys.at("verdict").read(result.verdict);
  result.facts = restore_table(keys.at("facts"));
  if (result.facts.shape != Table::Shape::record) entry.fail("'facts' must be a record");
  for (const Entry& table : keys.at("tables").items()) {
    result.tables.push_back(restore_table(table));
  }
  for (const Entry& note : keys.at("notes").items()) {
    Keys fields(note);
    result.notes.push_back(
        {fields.at("code").as<std::string>(), fields.at("message").as<std::string>()});
  }
  return result;
}

Result result_from_json(std::string_view text) {
  return restore_result(Entry::from_json(text, ""));
}

}  // namespace ridgelab::io
