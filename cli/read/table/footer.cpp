#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/text.h"
#include "cli/read/table/layout.h"
#include "cli/read/table/outline.h"

namespace ridgelab::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::array note_openings{"source:"sv, "sources:"sv, "note:"sv, "notes:"sv,
                                   "# "sv,      "* "sv,       "©"sv,     "```"sv};
constexpr std::array total_labels{"total"sv,  "totals"sv, "grand total"sv, "sum"sv,
                                  "totale"sv, "summe"sv,  "gesamt"sv};
// These can also be categories, as in "poor, average, good".
constexpr std::array summary_labels{"mean"sv, "average"sv, "median"sv, "sd"sv,
                                    "min"sv,  "max"sv,     "count"sv};

class Footer {
 public:
  Footer(std::span<const Row> tail, const Header& header, const ReadOptions& options)
      : tail_(tail), outline_(tail, options), width_(header.named()), known_(options.known) {}

  [[nodiscard]] bool includes(std::size_t i) const {
    if (!known_ && (is_summary(i) || adds_up(i))) return true;
    const RowShape& row = outline_.rows[i];
    const Cell& first = tail_[i].cells[row.begin];
    if (!is_word(interpret(first).form)) return false;
    const std::string text = folded(first.text);
    if (std::any_of(note_openings.begin(), note_openings.end(),
                    [&](std::string_view opening) { return text.starts_with(opening); })) {
      return row.filled < width_ || row.fits == 0 || in_value_column(i);
    }
    return is_remark(i);
  }

 private:
  [[nodiscard]] bool in_value_column(std::size_t i) const {
    return outline_.holds_values[outline_.rows[i].begin];
  }

  /// The row's first word is a label such as "Total", and not one of its column's categories.
  [[nodiscard]] bool is_summary(std::size_t i) const {
    const std::vector<Cell>& cells = tail_[i].cells;
    const auto word = std::find_if(cells.begin(), cells.end(),
                                   [](const Cell& cell) { return is_word(interpret(cell).form); });
    if (word == cells.end()) return false;
    std::string label = folded(word->text);
    if (label.ends_with(':')) label.pop_back();
    const bool total = std::count(total_labels.begin(), total_labels.end(), label) > 0;
    if (!total && std::count(summary_labels.begin(), summary_labels.end(), label) == 0)
      return false;

    const auto column = static_cast<std::size_t>(word - cells.begin());
    std::multiset<std::string> above;
    for (const Row& row : tail_.first(i)) {
      if (column < row.cells.size()) above.insert(folded(row.cells[column].text));
    }
    const bool categories = std::adjacent_find(above.begin(), above.end()) != above.end();
    if (outline_.holds_values[column]) return column == outline_.rows[i].begin;
    return !above.contains(label) && (total || !categories);
  }

  /// Totals without a label: every cell is the sum of those above, too often for chance.
  [[nodiscard]] bool adds_up(std::size_t i) const {
    constexpr int fewest_terms = 4;
    const auto value = [](const Cell& cell) {
      const Meaning meaning = interpret(cell);
      return std::isnan(meaning.usual) ? meaning.other : meaning.usual;
    };
    int telling = 0;
    for (std::size_t j = 0; j < tail_[i].cells.size(); ++j) {
      if (tail_[i].cells[j].empty()) continue;
      double sum = 0;
      int terms = 0;
      for (const Row& row : tail_.first(i)) {
        const double term = j < row.cells.size() ? value(row.cells[j]) : 0;
        if (std::isnan(term) || term == 0) continue;
        sum += term;
        ++terms;
      }
      if (!(std::abs(value(tail_[i].cells[j]) - sum) <= 1e-12 * std::abs(sum))) return false;
      // Coded designs and contrasts sum to nearly nothing, and so to one of their own values.
      telling += terms >= fewest_terms && std::abs(sum) > 2 ? 1 : 0;
    }
    return telling >= 2;
  }

  /// Words that cannot be a row of data, or that a blank row sets apart from the table.
  [[nodiscard]] bool is_remark(std::size_t i) const {
    const RowShape& row = outline_.rows[i];
    const bool is_short = tail_[i].cells.size() < width_;
    if (row.filled == 1 && width_ > 1) {
      const bool prose = tail_[i].cells[row.begin].text.find(':') != std::string_view::npos;
      if (is_short || prose || (row.begin == 0 && in_value_column(i))) return true;
    }
    std::size_t top = i;
    while (top > 0 && tail_[top - 1].number + 1 == tail_[top].number) --top;
    if (top == 0) return false;
    for (; top <= i; ++top) {
      const RowShape& above = outline_.rows[top];
      if (above.fits > 0 && above.misfits == 0 && 2 * above.filled > outline_.typical_filled)
        return false;
    }
    return row.values == 0 ? outline_.rows.front().values > 0
                           : is_short || 2 * row.filled <= width_;
  }

  std::span<const Row> tail_;
  Outline outline_;
  std::size_t width_;
  bool known_;
};

}  // namespace

std::size_t find_footer(std::span<const Row> tail, const Header& header, const ReadOptions& options,
                        std::vector<Note>& notes) {
  const Footer footer(tail, header, options);
  std::size_t kept = tail.size();
  while (kept > 1 && footer.includes(kept - 1)) --kept;
  note_skipped(tail.subspan(kept), "below the table", notes);
  return kept;
}

}  // namespace ridgelab::cli
