#include "io/numbers.h"
#include "io/tables/wording.h"
#include "io/unicode.h"
#include "ridgelab/text.h"

namespace ridgelab::io {
namespace {

constexpr std::size_t kMostScreenRows = 20;
constexpr std::size_t kMostScreenColumns = 15;

Table worst_terms(Table terms) {
  // A factor's GVIF grows with its levels, so it is compared level for level.
  const std::vector<std::size_t> rows = greatest(
      terms.numbers(terms.find("vif_per_df") == nullptr ? "vif" : "vif_per_df"), kMostScreenRows);
  terms.title =
      fmt::format("{}: the worst {} of {} terms", title_of(terms), rows.size(), terms.rows());
  for (Series& column : terms.columns) {
    column.numbers = picked(column.numbers, rows);
    column.texts = picked(column.texts, rows);
  }
  return terms;
}

}  // namespace

Printout lay_out_for_screen(const Result& result, const RenderOptions& options) {
  Result brief{result.kind, result.verdict, result.facts, {}, result.notes};
  std::vector<std::string> incomplete;
  for (const Table& table : result.tables) {
    if (table.name == "dependences") continue;
    const bool large = table.rows() > kMostScreenRows || table.columns.size() > kMostScreenColumns;
    if (result.kind == Result::Kind::diagnosis && large) {
      incomplete.push_back(table.name);
      if (table.name == "terms") brief.tables.push_back(worst_terms(table));
    } else {
      brief.tables.push_back(table);
    }
  }
  Printout printout = lay_out(brief, options);
  if (incomplete.empty()) return printout;
  printout.notes.push_back(
      printable(fmt::format("Tables left out or cut short: {}. Ask for one {}.",
                            fmt::join(incomplete, ", "), options.how_to_ask)));
  return printout;
}

}  // namespace ridgelab::io
