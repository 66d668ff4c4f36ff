#include "cli/read/text/fields.h"

#include <algorithm>
#include <cstring>

#include "cli/read/cells/plain_number.h"
#include "cli/read/cells/unicode.h"
#include "cli/read/limits.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

char* find_byte(char* first, const char* last, char byte) {
  return static_cast<char*>(std::memchr(first, byte, last - first));
}

/// R's `write.table` puts a backslash before each quote in a field. Null unless this line does so.
char* close_after_backslashes(char* first) {
  bool escaped = false;
  for (char* at = first; !is_line_end(*at); ++at) {
    if (*at != '"') continue;
    if (at[-1] != '\\') return escaped ? at : nullptr;
    escaped = true;
  }
  return nullptr;
}

}  // namespace

std::size_t line_start(const Bytes& bytes, std::size_t offset) {
  constexpr std::size_t step = 4096;
  for (std::size_t at = offset; at < bytes.size(); at += step) {
    if (at - offset > longest_row)
      refuse("a row is longer than {} MB, the limit", longest_row / megabyte);
    const std::string text = bytes.read(at, step + 1);
    const auto found = static_cast<std::size_t>(
        std::find_if(text.begin(), text.end(), is_line_end) - text.begin());
    if (found < std::min(step, text.size()))
      return at + found + (text.compare(found, 2, "\r\n") == 0 ? 2 : 1);
  }
  return bytes.size();
}

Fields::Fields(const Bytes& bytes, std::size_t begin, std::size_t end, char delimiter,
               std::string& buffer)
    : begin_(begin), delimiter_(delimiter) {
  buffer.resize(std::max(buffer.size(), end - begin + 1 + plain_number_padding));
  position = start_ = buffer.data();
  end_ = start_ + bytes.copy(begin, end - begin, start_);
  if (end_ > start_ && !is_line_end(end_[-1])) *end_++ = '\n';
  std::fill_n(end_, plain_number_padding, '\0');
}

/// Where the field ends if this quote closes it, and otherwise null.
char* Fields::end_after(char* quote) const {
  if (quote == nullptr) return nullptr;
  char* after = quote + 1;
  while (delimiter_ != ' ' && is_padding(*after)) ++after;
  return ends_field(*after) ? after : nullptr;
}

/// A quote that closes in mid-field, as in `"5" pipe`, is left to be read as ordinary text.
bool Fields::take_quoted(std::string_view& field) {
  char* const first = position + 1;
  char escape = '"';
  char* close = find_byte(first, end_, '"');
  while (close != nullptr && close[1] == '"') close = find_byte(close + 2, end_, '"');
  char* after = end_after(close);
  const bool on_one_line = close != nullptr && std::none_of(first, close, is_line_end);
  if (after == nullptr || !on_one_line) {
    if (char* other = close_after_backslashes(first); end_after(other) != nullptr) {
      escape = '\\';
      close = other;
      after = end_after(other);
    }
  }
  if (after == nullptr) {
    if (!on_one_line) stop = Stop::open_quote;
    return false;
  }
  char* last = first;
  for (const char* from = first; from < close; ++from) {
    if ((from[0] == escape && from[1] == '"') || (from[0] == '\r' && from[1] == '\n')) ++from;
    *last++ = *from;
  }
  field = {first, last};
  position = after;
  return true;
}

std::string_view Fields::next() {
  stop = Stop::delimiter;
  while (is_padding(*position)) ++position;
  std::string_view field;
  if (*position != '"' || !take_quoted(field)) {
    if (stop == Stop::open_quote) return {};
    const char* first = position;
    while (!ends_field(*position)) ++position;
    field = {first, position};
  }
  while (delimiter_ == ' ' && is_padding(*position)) ++position;
  if (is_line_end(*position)) {
    stop = Stop::line_end;
    end_line();
  } else if (delimiter_ != ' ') {
    ++position;
  }
  return stripped(field);
}

std::ptrdiff_t Fields::line_ends() const {
  std::ptrdiff_t count = 0;
  for (char* at = position; (at = find_byte(at, end_, '\n')) != nullptr; ++at) ++count;
  for (char* at = position; (at = find_byte(at, end_, '\r')) != nullptr; ++at) {
    count += at[1] == '\n' ? 0 : 1;
  }
  return count;
}

std::vector<Row> Fields::rows(std::size_t most) {
  std::vector<Row> rows;
  for (std::ptrdiff_t number = 1; !done() && rows.size() < most; ++number) {
    Row row{.number = number, .offset = offset()};
    do {
      const RawCell cell{.text = next()};
      if (row.cells.size() <= most_columns) row.cells.push_back(cell);
    } while (stop == Stop::delimiter);
    if (stop == Stop::open_quote) break;
    if (!std::ranges::all_of(row.cells, &RawCell::empty)) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace ridgelab::cli
