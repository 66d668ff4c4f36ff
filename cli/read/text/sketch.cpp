#include "cli/read/text/sketch.h"

#include <algorithm>
#include <limits>

#include "cli/read/limits.h"
#include "cli/read/text/fields.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

constexpr std::size_t sample_size = 1 << 15;

/// Where the notes below the table start.
std::size_t data_end(const Bytes& bytes, Sketch& sketch, const ReadOptions& options) {
  const std::size_t row_size = line_start(bytes, sketch.begin) - sketch.begin;
  const std::size_t wanted = std::max(sample_size, 8 * row_size);
  const std::size_t begin = bytes.size() - sketch.begin > wanted
                                ? line_start(bytes, bytes.size() - wanted)
                                : sketch.begin;
  std::string buffer;
  Fields fields(bytes, begin, bytes.size(), sketch.delimiter, buffer);
  const std::vector<Row> rows = fields.rows(std::numeric_limits<std::size_t>::max());
  if (fields.stop == Fields::Stop::open_quote) return bytes.size();
  const auto tail = std::span(rows).last(std::min(rows.size(), rows_sampled));
  const std::size_t kept = find_footer(tail, sketch.header, options, sketch.notes);
  if (kept == tail.size()) return bytes.size();
  // The empty rows that set the notes apart go with them.
  Fields last_row(bytes, tail[kept - 1].offset, bytes.size(), sketch.delimiter, buffer);
  last_row.rows(1);
  return last_row.offset();
}

}  // namespace

std::size_t sample_end(const Bytes& bytes, std::size_t begin, std::ptrdiff_t skipped_lines) {
  constexpr std::ptrdiff_t fewest_lines = 8;
  std::size_t end = begin;
  for (std::ptrdiff_t line = -skipped_lines; line < fewest_lines; ++line) {
    if (end == bytes.size() || end - begin > longest_row) break;
    end = line_start(bytes, end);
  }
  return line_start(bytes, end + sample_size);
}

Sketch sketch_text(const Bytes& utf8, const ReadOptions& options) {
  constexpr std::string_view byte_order_mark = "\ufeff";
  const std::size_t begin = utf8.read(0, 3) == byte_order_mark ? 3 : 0;
  const int skipped = std::max(options.header, 0);
  const std::size_t end = sample_end(utf8, begin, skipped);

  Sketch sketch{.delimiter = find_delimiter(utf8, begin, end, options)};
  std::string buffer;
  Fields fields(utf8, begin, end, sketch.delimiter, buffer);
  const std::vector<Row> head = fields.rows(rows_sampled + skipped);
  const bool open_quote = fields.stop == Fields::Stop::open_quote;
  if (head.empty() && open_quote) refuse("the first row opens a quote that is not closed");
  sketch.header = find_header(head, sketch.delimiter, options, sketch.notes);

  // The data starts after the last row that is not data, so that the parser sees all that follows.
  Fields above(utf8, begin, end, sketch.delimiter, buffer);
  if (sketch.header.first > 0) sketch.rows_above = above.rows(sketch.header.first).back().number;
  sketch.begin = std::min(above.offset(), utf8.size());
  sketch.end = data_end(utf8, sketch, options);
  return sketch;
}

}  // namespace ridgelab::cli
