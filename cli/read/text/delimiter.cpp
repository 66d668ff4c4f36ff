#include <algorithm>
#include <cctype>
#include <map>

#include "cli/read/text/fields.h"
#include "cli/read/text/sketch.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

constexpr int best_rank = 4;

/// Whether the cell ends inside quotes that another delimiter would have kept whole.
bool cuts_quotes(const RawCell& cell) {
  const std::size_t quote = cell.text.rfind('"');
  if (quote == std::string_view::npos || std::ranges::count(cell.text, '"') % 2 == 0) return false;
  return quote == 0 ||
         std::string_view("\t;|,").find(cell.text[quote - 1]) != std::string_view::npos;
}

struct Merit {
  int rank = 0;
  bool splits_names = false;
  /// How many rows have the commonest number of fields.
  std::size_t even_rows = 0;
};

/// A delimiter has to split a good share of the rows. It ranks higher if that yields numbers, and
/// higher still if it splits the column names too, which a decimal comma does not.
Merit merit_as_table(const std::vector<Row>& rows, std::size_t fewest_fields) {
  std::size_t split = 0;
  std::size_t numeric = 0;
  std::map<std::size_t, std::size_t> rows_of_width;
  Merit merit;
  for (const Row& row : rows) {
    if (row.cells.size() < fewest_fields || std::ranges::any_of(row.cells, cuts_quotes)) continue;
    const bool values = std::ranges::any_of(
        row.cells, [](const RawCell& cell) { return is_number(interpret(cell).form); });
    merit.splits_names = merit.splits_names || &row == rows.data() || (!values && numeric == 0);
    merit.even_rows = std::max(merit.even_rows, ++rows_of_width[row.cells.size()]);
    numeric += values ? 1 : 0;
    ++split;
  }
  if (split == 0 || 3 * split < rows.size() || split < std::min<std::size_t>(2, rows.size()))
    return {};
  merit.rank = 1 + (3 * numeric >= split ? 2 : 0) + (merit.splits_names ? 1 : 0);
  return merit;
}

char named_delimiter(const std::string& name) {
  if (name == "tab" || name == "\\t") return '\t';
  if (name == "space") return ' ';
  const bool sign = name.size() == 1 && std::ispunct(static_cast<unsigned char>(name[0])) != 0;
  if (name != " " && name != "\t" && (!sign || name.find_first_of("\".+-") == 0)) {
    refuse("--delimiter takes tab, space or one sign such as ';', not '{}'", name);
  }
  return name[0];
}

}  // namespace

char find_delimiter(const Bytes& bytes, std::size_t begin, std::size_t end,
                    const ReadOptions& options) {
  if (!options.delimiter.empty()) return named_delimiter(options.delimiter);
  char best = ',';
  Merit highest;
  std::string buffer;
  // Those least likely to occur inside a field come first, and so win a tie.
  for (const char candidate : {'\t', ';', '|', ',', ' ', no_delimiter}) {
    std::vector<Row> rows = Fields(bytes, begin, end, candidate, buffer)
                                .rows(rows_sampled + std::max(options.header, 0));
    std::erase_if(rows, [&](const Row& row) { return row.number < options.header; });
    const Merit merit = merit_as_table(rows, candidate == no_delimiter ? 1 : 2);
    // Prose has spaces and numbers too, but not the same count of them in each row.
    if (candidate == ' ' && highest.splits_names && highest.even_rows > merit.even_rows) continue;
    if (merit.rank == best_rank) return candidate;
    if (merit.rank > highest.rank) {
      best = candidate;
      highest = merit;
    }
  }
  return best;
}

}  // namespace ridgelab::cli
