#include <algorithm>
#include <array>

#include "cli/read/table/layout.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::array note_openings{"source:"sv, "sources:"sv, "note:"sv, "notes:"sv,
                                   "# "sv,      "* "sv,       "©"sv,     "```"sv};

/// Whether row `i` has words that cannot be a row of data, or that a blank row sets apart from the
/// table. `width` is the number of named columns.
bool is_remark(std::span<const Row> tail, const Outline& outline, std::size_t width,
               std::size_t i) {
  const RowShape& row = outline.rows[i];
  const RawCell& first = tail[i].cells[row.begin];
  if (!is_word(interpret(first).form)) return false;
  const bool in_value_column = outline.holds_values[row.begin];
  const std::string text = folded(first.text);
  if (std::ranges::any_of(note_openings, [&](auto opening) { return text.starts_with(opening); })) {
    return row.filled < width || row.fits == 0 || in_value_column;
  }
  const bool is_short = tail[i].cells.size() < width;
  if (row.filled == 1 && width > 1) {
    const bool prose = first.text.find(':') != std::string_view::npos;
    if (is_short || prose || (row.begin == 0 && in_value_column)) return true;
  }
  std::size_t top = i;
  while (top > 0 && tail[top - 1].number + 1 == tail[top].number) --top;
  if (top == 0) return false;
  for (; top <= i; ++top) {
    const RowShape& above = outline.rows[top];
    if (above.fits > 0 && above.misfits == 0 && 2 * above.filled > outline.typical_filled)
      return false;
  }
  return row.values == 0 ? outline.rows.front().values > 0 : is_short || 2 * row.filled <= width;
}

}  // namespace

std::size_t find_footer(std::span<const Row> tail, const Header& header, const ReadOptions& options,
                        std::vector<Note>& notes) {
  const Outline outline(tail, options);
  std::size_t kept = tail.size();
  while (kept > 1 && is_remark(tail, outline, header.named(), kept - 1)) --kept;
  note_skipped(tail.subspan(kept), "below the table", notes);
  return kept;
}

}  // namespace ridgelab::cli
