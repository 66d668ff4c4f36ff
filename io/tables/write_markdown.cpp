#include "io/tables/writers.h"

namespace ridgelab::io {
namespace {

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|~$&#").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// At the start of a line, "- ", "+ ", "1. " and an indent would also be markup.
std::string markdown_line(std::string_view text) {
  std::string line = markdown_text(text);
  line.erase(0, line.find_first_not_of(' '));
  const std::size_t mark = line.find_first_not_of("0123456789");
  if (mark != std::string::npos &&
      std::string_view(mark == 0 ? "-+=" : ".)").find(line[mark]) != std::string_view::npos) {
    line.insert(mark, 1, '\\');
  }
  return line + "\n\n";
}

void append_markdown(std::string& text, const Sheet& sheet) {
  text += "### " + markdown_text(sheet.title) + "\n\n";
  // A pipe table has one row of headings, and no cell that spans.
  for (const SheetColumn& column : sheet.columns) {
    text += "| " + markdown_text(column.full_heading()) + " ";
  }
  text += "|\n";
  for (const SheetColumn& column : sheet.columns) text += column.numeric ? "| ---: " : "| :--- ";
  text += "|\n";
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    for (const SheetColumn& column : sheet.columns) {
      const char* bold = column.is_bold(row) ? "**" : "";
      const std::string value = bold + markdown_text(column.cells[row].with_mark()) + bold;
      text += "| " + value + markdown_text(column.suffix(row)) + " ";
    }
    text += "|\n";
  }
  text += '\n';
  if (const std::string note = sheet.footnote(); !note.empty()) text += markdown_line(note);
}

}  // namespace

std::string write_markdown(const Printout& printout) {
  std::string text;
  for (const std::string& sentence : printout.verdict) text += markdown_line(sentence);
  for (const Fact& fact : printout.facts) {
    text += "**" + markdown_text(fact.label) + ":** " + markdown_text(fact.value.text);
    text += fact.ends_line ? "\n\n" : "; ";
  }
  for (const Sheet& sheet : printout.sheets) append_markdown(text, sheet);
  for (const std::string& note : printout.notes) text += markdown_line("Note: " + note);
  if (!text.empty()) text.pop_back();
  return text;
}

}  // namespace ridgelab::io
