#include "cli/xlsx.h"

#include <fmt/format.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "io/tables/page.h"
#include "io/unicode.h"

namespace ridgelab::cli {
namespace {

/// The number format that shows a value as its text does.
std::string number_pattern(const std::string& text) {
  if (text.starts_with('<')) return "0.0E+00";
  const std::size_t end = std::min(text.find('e'), text.size());
  const std::size_t point = std::min(text.find('.'), end);
  std::string pattern = "0";
  if (point < end) pattern.append(".").append(end - point - 1, '0');
  return end < text.size() ? pattern + "E+00" : pattern;
}

/// Spreadsheets read "_x0041_" as "A" unless its first underscore is itself written that way.
std::string literal_text(std::string text) {
  for (std::size_t at = text.find("_x"); at != std::string::npos; at = text.find("_x", at + 2)) {
    if (at + 6 < text.size() && text[at + 6] == '_') text.insert(at + 1, "x005F_");
  }
  return text;
}

class WorkbookWriter {
 public:
  explicit WorkbookWriter(const io::Path& path)
      : book_(workbook_new(path.c_str()), lxw_workbook_free) {
    if (!book_) throw std::bad_alloc();
  }

  void add(const io::Sheet& sheet) {
    if (sheet.rows() + 4 > LXW_ROW_MAX || 3 * sheet.columns.size() > LXW_COL_MAX) {
      throw InputError(
          fmt::format("table '{}' is too large for a workbook; write CSV", sheet.name));
    }
    start(sheet.name);
    put(0, 0, {sheet.title}, true);
    worksheet_freeze_panes(sheet_, 2, sheet.keys);
    std::size_t place = 0;
    for (const io::SheetColumn& column : sheet.columns) {
      add_column(place++, column);
      for (const io::SheetColumn& aside : aside_columns(column)) add_column(place++, aside);
    }
    put(sheet.rows() + 3, 0, {sheet.footnote()});
  }

  void add_about(const io::Page& page, const std::vector<Note>& notes) {
    start("about");
    worksheet_set_column(sheet_, 0, 1, 24, nullptr);
    std::size_t row = 0;
    for (const std::string& sentence : page.verdict) put(row++, 0, {sentence});
    for (const io::Fact& fact : page.facts) {
      put(row, 0, {fact.label}, true);
      put(row++, 1, fact.value);
    }
    for (const Note& note : notes) {
      put(row, 0, {"note"}, true);
      put(row++, 1, {io::printable(note.message)});
    }
  }

  void close() { check(workbook_close(book_.release())); }

 private:
  void check(lxw_error error) const {
    if (error == LXW_NO_ERROR) return;
    throw std::runtime_error(fmt::format("cannot write the workbook: {}", lxw_strerror(error)));
  }

  /// Standard errors and marks go beside the numbers, so that those stay numbers.
  static std::vector<io::SheetColumn> aside_columns(const io::SheetColumn& column) {
    std::vector<io::SheetColumn> columns{{"SE", true}, {"", false}};
    for (const io::Aside& aside : column.asides) {
      columns[0].cells.push_back(aside.error);
      columns[1].cells.push_back({aside.marks});
    }
    std::erase_if(columns, [](const io::SheetColumn& aside) { return aside.is_blank(); });
    return columns;
  }

  void start(const std::string& name) {
    const bool valid = workbook_validate_sheet_name(book_.get(), name.c_str()) == LXW_NO_ERROR;
    sheet_ = workbook_add_worksheet(book_.get(), valid ? name.c_str() : nullptr);
    if (sheet_ == nullptr) throw std::bad_alloc();
  }

  void add_column(std::size_t place, const io::SheetColumn& column) {
    worksheet_set_column(sheet_, place, place, std::min(column.width() + 2.0, 60.0), nullptr);
    put(1, place, {column.heading}, true, column.numeric);
    for (std::size_t row = 0; row < column.cells.size(); ++row) {
      put(row + 2, place, column.cells[row], column.is_bold(row), column.numeric);
    }
  }

  void put(std::size_t row, std::size_t column, const io::Cell& cell, bool bold = false,
           bool right = false) {
    if (std::isfinite(cell.number)) {
      lxw_format* format = style(number_pattern(cell.text), bold, right);
      check(worksheet_write_number(sheet_, row, column, cell.number, format));
    } else if (!cell.text.empty()) {
      check(worksheet_write_string(sheet_, row, column, literal_text(cell.text).c_str(),
                                   style("@", bold, right)));
    }
  }

  lxw_format* style(const std::string& pattern, bool bold, bool right) {
    lxw_format*& format = styles_[{pattern, bold, right}];
    if (format != nullptr) return format;
    format = workbook_add_format(book_.get());
    format_set_num_format(format, pattern.c_str());
    format_set_align(format, right ? LXW_ALIGN_RIGHT : LXW_ALIGN_LEFT);
    if (bold) format_set_bold(format);
    return format;
  }

  std::unique_ptr<lxw_workbook, void (*)(lxw_workbook*)> book_;
  lxw_worksheet* sheet_ = nullptr;
  std::map<std::tuple<std::string, bool, bool>, lxw_format*> styles_;
};

}  // namespace

void write_workbook(const io::Path& path, const Result& result, const io::RenderOptions& options) {
  const io::Page page = io::lay_out(result, options);
  io::replace_file(path, [&](const io::Path& temporary) {
    WorkbookWriter book(temporary);
    for (const io::Sheet& sheet : page.sheets) book.add(sheet);
    book.add_about(page, result.notes);
    book.close();
  });
}

}  // namespace ridgelab::cli
