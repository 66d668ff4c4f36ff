#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/numbers.h"
#include "io/tables/wording.h"
#include "io/tables/writers.h"
#include "io/unicode.h"
#include "ridgelab/parallel.h"

namespace ridgelab::io {
namespace {

/// Whether a spreadsheet would evaluate the text. A signed number is only a number.
bool reads_as_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string_view::npos) return false;
  if (text[first] == '=' || text[first] == '@') return true;
  return (text[first] == '+' || text[first] == '-') &&
         text.find_first_not_of("0123456789.", first + 1) != std::string_view::npos;
}

void append_csv_text(std::string& text, std::string_view value) {
  std::string field = printable(value);
  if (reads_as_formula(field)) field.insert(0, 1, '\'');
  // Where the comma is the decimal mark, spreadsheets split fields at semicolons.
  const bool quoted = field.find_first_of(",;\"") != std::string::npos;
  if (quoted) text += '"';
  for (const char c : field) text.append(c == '"' ? 2 : 1, c);
  if (quoted) text += '"';
}

void append_csv(std::string& text, const Series& series, std::size_t row) {
  if (series.kind == Series::Kind::text) return append_csv_text(text, series.texts[row]);
  const double value = series.numbers[row];
  if (std::isnan(value)) return;
  if (series.kind != Series::Kind::flag) return append_exact(text, value);
  text += value != 0 ? "TRUE" : "FALSE";
}

/// The text of the last column, which only the first row fills. A comment line or a footer would
/// be read as a row. Data gets none, since it goes on to other programs.
std::string csv_caveats(const Result& result, const Table& table) {
  if (table.shape == Table::Shape::columns || table.name == "data") return "";
  std::vector<std::string> sentences = procedure_of(result, RenderOptions().digits);
  for (const auto& [name, columns] : column_groups(table)) {
    sentences.push_back(fmt::format("{}: {}.", name, fmt::join(columns, ", ")));
  }
  for (const Note& note : result.notes) sentences.push_back(note.message);
  return fmt::format("{}", fmt::join(sentences, " "));
}

void append_csv_row(std::string& text, const Table& table, std::size_t row,
                    std::string_view caveats) {
  const std::size_t start = text.size();
  for (const Series& series : table.columns) {
    append_csv(text, series, row);
    text += ',';
  }
  if (!caveats.empty()) {
    if (row == 0) append_csv_text(text, caveats);
    text += ',';
  }
  // Readers skip an empty line, which would shift every later row.
  if (text.size() == start + 1) text.insert(start, "NA");
  text.back() = '\n';
}

}  // namespace

std::string write_csv(const Result& result, const Table& table, int threads) {
  if (table.columns.empty()) return "";
  std::string text;
  for (const Series& series : table.columns) {
    append_csv_text(text, series.name);
    text += ',';
  }
  const std::string caveats = csv_caveats(result, table);
  if (!caveats.empty()) {
    // In a matrix, a column may have that name from the user's data.
    std::string heading = "notes";
    while (table.find(heading) != nullptr) heading += '_';
    text += heading + ',';
  }
  text.back() = '\n';
  constexpr std::size_t at_once = 4096;
  const Run run{threads};
  const auto tasks = static_cast<std::ptrdiff_t>((table.rows() + at_once - 1) / at_once);
  std::vector<std::string> pieces(worker_count(run, tasks));
  const auto write = [&](std::size_t task, int worker) {
    std::string piece;
    for (std::size_t row = task * at_once; row < std::min(table.rows(), (task + 1) * at_once);
         ++row)
      append_csv_row(piece, table, row, caveats);
    pieces[worker] = std::move(piece);
  };
  parallel_reduce(run, tasks, write, [&](int worker) {
    if (text.size() < pieces[worker].size()) text.reserve(pieces[worker].size() * tasks * 9 / 8);
    text += pieces[worker];
  });
  return text;
}

}  // namespace ridgelab::io
