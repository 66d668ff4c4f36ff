#include <algorithm>
#include <array>

#include "cli/read/table/layout.h"
#include "cli/read/table/outline.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::array note_openings{"source:"sv, "sources:"sv, "note:"sv, "notes:"sv,
                                   "# "sv,      "* "sv,       "©"sv,     "```"sv};

class Footer {
 public:
  Footer(std::span<const Row> tail, const Header& header, const ReadOptions& options)
      : tail_(tail), outline_(tail, options), width_(header.named()) {}

  [[nodiscard]] bool includes(std::size_t i) const {
    const RowShape& row = outline_.rows[i];
    const RawCell& first = tail_[i].cells[row.begin];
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
