#include "io/tables/page.h"

#include <algorithm>

#include "io/tables/cells.h"
#include "io/tables/facts.h"
#include "io/tables/headings.h"
#include "io/tables/study_sheets.h"
#include "io/unicode.h"

namespace ridgelab::io {
namespace {

/// What the headings leave unsaid.
std::string legend_of(const Result& result, const Table& table) {
  if (table.name == "criteria" && table.find("loocv") != nullptr) {
    return std::string(table.find("cv") != nullptr ? "LOOCV and CV are" : "LOOCV values are") +
           (fact_is(result, "family", "gaussian") ? " mean squared errors" : " mean deviances") +
           " on held-out rows.";
  }
  if (table.name == "predictions" && fact_is(result, "intervals", "unbiased") &&
      !fact_is(result, "method", "ols") && !fact_is(result, "method", "ml")) {
    return "The intervals are those of least squares, or of maximum likelihood in a GLM. Shrinkage "
           "does not bias them, so they are not centred on the predictions.";
  }
  return "";
}

/// For the intercept, which has no standardised coefficient.
void drop_first_row_if_blank(Sheet& sheet) {
  const auto blank = [](const SheetColumn& column) { return column.cells.front().text.empty(); };
  if (sheet.rows() < 2 || !std::all_of(sheet.columns.begin() + 1, sheet.columns.end(), blank))
    return;
  for (SheetColumn& column : sheet.columns) column.cells.erase(column.cells.begin());
}

Sheet plain_sheet(const Result& result, const Table& table, int digits) {
  Sheet sheet{.name = table.name, .title = title_of(table), .legend = legend_of(result, table)};
  if (table.shape == Table::Shape::columns) sheet.keys = 0;
  for (const Series& series : table.columns) {
    SheetColumn column{heading_of(result, table, series), is_numeric(series),
                       cells_of(table, series, digits)};
    if (sheet.columns.empty() || !column.is_blank()) sheet.columns.push_back(std::move(column));
  }
  if (table.name == "standardized") drop_first_row_if_blank(sheet);
  if (table.name == "measures") {
    for (Cell& cell : sheet.columns.front().cells) cell.text = capitalized(label_of(cell.text));
  }
  return sheet;
}

bool is_fit_table(const Result& result, const Table& table) {
  return result.find("parameters") != nullptr && table.name == "coefficients" &&
         table.find("estimate") != nullptr && table.find("unbiased") != nullptr;
}

/// Shows the unbiased estimate only where it differs, and beside the intervals that are its own.
Sheet fit_sheet(const Result& result, Table table, int digits) {
  const auto place = [&](std::string_view name) {
    return std::find_if(table.columns.begin(), table.columns.end(),
                        [&](const Series& column) { return column.name == name; });
  };
  const auto unbiased = place("unbiased");
  const std::string name = heading_of(result, table, *unbiased);
  const bool same = unbiased->numbers == table.numbers("estimate");
  const bool borrowed = !same && fact_is(result, "intervals", "unbiased");
  if (same) table.columns.erase(unbiased);
  if (borrowed && place("conf_low") < unbiased)
    std::rotate(place("conf_low"), unbiased, unbiased + 1);
  Sheet sheet = plain_sheet(result, table, digits);
  if (borrowed && std::any_of(sheet.columns.begin(), sheet.columns.end(),
                              [&](const SheetColumn& column) { return column.heading == name; })) {
    sheet.legend =
        "Intervals and p-values are those of " + name + ", which shrinkage does not bias.";
  }
  return sheet;
}

}  // namespace

std::vector<const Table*> chosen_tables(const Result& result, const std::string& name) {
  if (name == result.facts.name) return {&result.facts};
  std::vector<const Table*> tables;
  std::vector<std::string> names;
  for (const Table& table : result.tables) {
    if (name.empty() || table.name == name) tables.push_back(&table);
    names.push_back(table.name);
  }
  if (tables.empty() && !name.empty()) throw InputError(unknown_name("table", name, names));
  return tables;
}

Page lay_out(const Result& result, const RenderOptions& options) {
  Page page;
  const bool study = is_study(result);
  if (options.table.empty()) {
    for (const std::string& sentence : result.verdict) page.verdict.push_back(printable(sentence));
    page.facts = facts_of(result, options.digits);
  }
  for (const Table* table : chosen_tables(result, options.table)) {
    if (table->rows() == 0) continue;
    if (table->shape == Table::Shape::record && options.table.empty()) continue;
    if (study && table->name == "results") {
      for (Sheet& sheet : study_sheets(result, options.digits)) {
        page.sheets.push_back(std::move(sheet));
      }
    } else if (is_fit_table(result, *table)) {
      page.sheets.push_back(fit_sheet(result, *table, options.digits));
    } else {
      page.sheets.push_back(plain_sheet(result, *table, options.digits));
    }
  }
  return page;
}

}  // namespace ridgelab::io
