#include <algorithm>

#include "cli/read/cells/unicode.h"
#include "cli/read/table/layout.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

bool is_value(Form form) { return is_number(form) || is_date(form); }

std::size_t upper_median(std::vector<std::size_t> values) {
  std::sort(values.begin(), values.end());
  return values.empty() ? 0 : values[values.size() / 2];
}

}  // namespace

Outline::Outline(std::span<const Row> sample, const ReadOptions& options) {
  std::vector<std::vector<Form>> forms;
  for (const Row& row : sample) {
    RowShape& shape = rows.emplace_back();
    std::vector<Form>& row_forms = forms.emplace_back();
    for (const RawCell& cell : row.cells) {
      row_forms.push_back(interpret(cell, options.missing).form);
      if (cell.empty()) continue;
      if (shape.filled++ == 0) shape.begin = row_forms.size() - 1;
      shape.end = row_forms.size();
      shape.values += is_value(row_forms.back()) ? 1 : 0;
    }
  }

  const bool only_text =
      std::ranges::all_of(rows, [](const RowShape& row) { return row.values == 0; });
  std::vector<std::size_t> sizes;
  std::vector<std::size_t> filled;
  std::vector<int> lead;  // Of values over words, in each column.
  for (std::size_t i = 0; i < rows.size(); ++i) {
    lead.resize(std::max(lead.size(), forms[i].size()));
    if (rows[i].values == 0 && !only_text) continue;
    sizes.push_back(forms[i].size());
    filled.push_back(rows[i].filled);
    for (std::size_t j = 0; j < forms[i].size(); ++j) {
      lead[j] += static_cast<int>(is_value(forms[i][j])) - static_cast<int>(is_word(forms[i][j]));
    }
  }
  typical_size = upper_median(sizes);
  typical_filled = upper_median(filled);
  for (const int margin : lead) holds_values.push_back(margin > 0);

  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < forms[i].size(); ++j) {
      rows[i].misfits += holds_values[j] && is_word(forms[i][j]) ? 1 : 0;
      rows[i].fits += holds_values[j] && is_value(forms[i][j]) ? 1 : 0;
    }
  }
}

void note_skipped(std::span<const Row> rows, std::string_view where, std::vector<Note>& notes) {
  if (rows.empty()) return;
  const RawCell& first = *std::ranges::find_if_not(rows.front().cells, &RawCell::empty);
  notes.push_back({"rows_skipped", fmt::format("Skipped {} {}, starting with '{}'.",
                                               counted(std::ssize(rows), "row"), where,
                                               excerpt(first.spelling()))});
}

}  // namespace ridgelab::cli
