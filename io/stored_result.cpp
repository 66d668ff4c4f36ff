#include "io/stored_result.h"

#include <algorithm>

#include "io/document/json.h"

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

template <>
struct ridgelab::Spelling<ridgelab::Series::Role> {
  static constexpr auto what = "role of column";
  static constexpr std::array names{"other",      "estimate", "standardized", "lower",
                                    "upper",      "p_value",  "index",        "response",
                                    "prediction", "keyword",  "duplicate"};
};

template <>
struct ridgelab::Spelling<ridgelab::Result::Kind> {
  static constexpr auto what = "kind of result";
  static constexpr std::array names{"other",      "fit",   "path",       "comparison",  "diagnosis",
                                    "prediction", "study", "derivation", "reproduction"};
};

namespace ridgelab::io {
namespace {

std::string store_series(const Series& series) {
  const bool text = series.kind == Series::Kind::text;
  json::Members members{{"name", json::of(series.name)}, {"kind", json::of(series.kind)}};
  if (!series.group.empty()) members.emplace_back("group", json::of(series.group));
  if (!series.label.empty()) members.emplace_back("label", json::of(series.label));
  if (series.role != Series::Role::other) members.emplace_back("role", json::of(series.role));
  members.emplace_back("values", text ? json::of(series.texts) : json::of(series.numbers));
  return json::object(members);
}

std::string store_table(const Table& table) {
  constexpr auto lines = json::Layout::line_each;
  return json::object({{"name", json::of(table.name)},
                       {"title", json::of(table.title)},
                       {"shape", json::of(table.shape)},
                       {"legend", json::of(table.legend)},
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
  keys.read("legend", table.legend);
  for (const Entry& column : keys.at("columns").items()) {
    Keys fields(column);
    Series& series = table.columns.emplace_back();
    fields.at("name").read(series.name);
    fields.at("kind").read(series.kind);
    fields.read("group", series.group);
    fields.read("label", series.label);
    fields.read("role", series.role);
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

/// Ridgelab 0.2 and earlier stored no kind, labels or roles, so they are read from the names.
void describe_by_names(Result& result) {
  // For each kind in order, a table that no earlier kind has.
  constexpr std::array marks{"parameters",  "vif",     "methods", "centered",
                             "predictions", "results", "scores"};
  const auto mark =
      std::ranges::find_if(marks, [&](const char* name) { return result.find(name); });
  if (mark != marks.end()) result.kind = static_cast<Result::Kind>(1 + mark - marks.begin());
  for (Table& table : result.tables) {
    const bool matrix = table.name == "correlations" || table.name.ends_with("covariance") ||
                        (result.find("standardized") != nullptr && &table != result.tables.data());
    for (Series& column : table.columns) {
      const std::string& name = column.name;
      if (matrix && &column != table.columns.data()) column.label = name;
      if (name.starts_with("proportion:")) column.label = name.substr(name.find(':') + 1);
      using enum Series::Role;
      if (!matrix)
        column.role = name == "p_value"     ? p_value
                      : name == "conf_low"  ? lower
                      : name == "conf_high" ? upper
                                            : other;
      if (table.name == "correlations" || name.starts_with("proportion:")) column.role = index;
      if (result.kind == Result::Kind::prediction) column.role = prediction;
    }
  }
}

/// What the writers need in order to lay a study out by design and method.
bool is_whole_study(const Result& result) {
  const auto has = [](const Table* table, const char* name, Series::Kind kind) {
    return table != nullptr && table->find(name) != nullptr && table->find(name)->kind == kind;
  };
  using enum Series::Kind;
  return has(result.find("results"), "cell", integer) &&
         has(result.find("results"), "method", text) && has(&result.facts, "factors", text) &&
         has(&result.facts, "rank_by", text);
}

}  // namespace

std::string store_result(const Result& result) {
  constexpr auto lines = json::Layout::line_each;
  return json::object({{"kind", json::of(result.kind)},
                       {"verdict", json::of(result.verdict)},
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
  if (!keys.read("kind", result.kind)) describe_by_names(result);
  if (result.kind == Result::Kind::study && !is_whole_study(result)) result.kind = {};
  return result;
}

Result result_from_json(std::string_view text) {
  return restore_result(Entry::from_json(text, ""));
}

}  // namespace ridgelab::io
