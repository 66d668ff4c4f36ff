#include <algorithm>
#include <utility>

#include "cli/read/cells/plain_number.h"
#include "cli/read/cells/unicode.h"
#include "cli/read/text/chunks.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

using End = Outcome::End;

class RowParser {
 public:
  RowParser(Fields& fields, const Sketch& sketch, BlockScan& scan, Outcome& outcome)
      : fields_(fields),
        scan_(scan),
        outcome_(outcome),
        delimiter_(sketch.delimiter),
        width_(scan.columns.size()),
        named_(sketch.header.named()) {}

  void parse_row() {
    double* row = scan_.next_row();
    std::size_t count = 0;
    std::size_t empty = 0;
    std::size_t used = 0;
    for (bool more = true; more;) {
      if (take_plain_numbers(row, count)) break;
      const std::string_view field = fields_.next();
      more = fields_.stop == Fields::Stop::delimiter;
      if (!acceptable(field)) return;
      if (count < width_) row[count] = convert(field, scan_.columns[count]);
      ++count;
      empty += field.empty() ? 1 : 0;
      if (!field.empty()) used = count;
    }
    // A blank line has too few fields to be a row, unless the table has one column.
    if (empty == count && count < named_) return;
    if (empty == count) return scan_.pass_row(outcome_.rows);
    if (count < named_ || used > width_) return complain_of_length(count);
    std::fill(row + std::min(count, width_), row + width_, no_value);
    scan_.keep_row(outcome_.rows);
  }

  void pass_row() {
    do {
      fields_.next();
    } while (fields_.stop == Fields::Stop::delimiter);
    scan_.pass_row(outcome_.rows);
  }

 private:
  /// The loop in which a large file spends its time. Returns whether it reached the row's end.
  bool take_plain_numbers(double* row, std::size_t& count) {
    const char* text = fields_.position;
    const char* const last = fields_.end();
    const char delimiter = delimiter_;
    ColumnScan* const columns = scan_.columns.data();
    const std::size_t width = width_;
    std::size_t j = count;
    bool ended = false;
    while (j < width && !ended) {
      ColumnScan& column = columns[j];
      const char mark = column.decimal_mark();
      PlainNumber number = parse_plain_number(text, last, mark);
      if (number.end == nullptr || mark == delimiter) [[unlikely]] {
        if (*text != '"') break;
        number = parse_plain_number(text + 1, last, mark);
        if (number.end == nullptr || *number.end++ != '"') break;
      }
      const char* end = number.end;
      // Spaces at the end of a line do not start another field.
      const bool delimited = *end == delimiter && (delimiter != ' ' || end[1] > ' ');
      if (!(delimited || is_line_end(*end)) || !column.add_plain(number.form)) break;
      row[j++] = number.value;
      ended = !delimited;
      text = end + (delimited ? 1 : 0);
    }
    count = j;
    fields_.position += text - fields_.position;
    if (ended) fields_.end_line();
    return ended;
  }

  /// Numbers among spaces are still plain.
  double convert(std::string_view field, ColumnScan& column) const {
    if (field.empty()) return no_value;
    const char* last = field.data() + field.size();
    const PlainNumber number = parse_plain_number(field.data(), last, column.decimal_mark());
    if (number.end == last && column.add_plain(number.form)) return number.value;
    return column.add({.text = field}, outcome_.rows);
  }

  bool acceptable(std::string_view field) {
    if (fields_.stop == Fields::Stop::open_quote) {
      outcome_.end = End::open_quote;
    } else if (field.size() > longest_field) {
      outcome_.end = End::bad_row;
      outcome_.complaint =
          fmt::format("has a field longer than {} MB, the limit", longest_field / megabyte);
    } else if (!is_utf8(field)) {
      outcome_.end = End::not_utf8;
    }
    return outcome_.end == End::complete;
  }

  void complain_of_length(std::size_t count) {
    outcome_.end = End::bad_row;
    outcome_.complaint = fmt::format(
        "has {}, but the table has {}; {}", counted(static_cast<std::ptrdiff_t>(count), "field"),
        counted(static_cast<std::ptrdiff_t>(count < named_ ? named_ : width_), "column"),
        count > width_ && delimiter_ == ','
            ? "a value with a comma in it needs quotes, and --header names the row of column names"
            : "correct the row, or pass --delimiter or --header if the table was misread");
  }

  Fields& fields_;
  BlockScan& scan_;
  Outcome& outcome_;
  char delimiter_;
  std::size_t width_;
  std::size_t named_;
};

}  // namespace

Piece parse_piece(Fields& fields, const Sketch& sketch, const Plan& plan,
                  const ReadOptions& options, const ScanOptions& scan_options) {
  // The second bound keeps blank lines in a wide table from taking room.
  const std::ptrdiff_t most_rows = std::min(
      fields.line_ends(),
      (fields.end() - fields.position) / static_cast<std::ptrdiff_t>(sketch.header.named()) + 1);
  BlockScan scan(plan, options, most_rows, scan_options);
  Outcome outcome{.end = End::complete};
  RowParser parser(fields, sketch, scan, outcome);
  while (!fields.done() && outcome.end == End::complete) {
    if (scan.is_total(++outcome.rows)) {
      parser.pass_row();
    } else {
      parser.parse_row();
    }
  }
  std::vector<Tally> tallies = scan.finish();
  return {std::move(outcome), std::move(scan.block), std::move(tallies)};
}

}  // namespace ridgelab::cli
