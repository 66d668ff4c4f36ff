#include "cli/show.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.h"
#include "cli/xlsx.h"
#include "io/files.h"

namespace ridgelab::cli {
namespace {

bool is_workbook(const Output& output) { return io::extension_of(output.file) == ".xlsx"; }

io::Format format_of(const Output& output) {
  if (output.format) return *output.format;
  const std::string extension = io::extension_of(output.file);
  if (extension.empty()) return output.usual;
  if (extension == ".txt") return io::Format::text;
  if (extension == ".json") return io::Format::json;
  if (extension == ".csv") return io::Format::csv;
  if (extension == ".md") return io::Format::markdown;
  if (extension == ".tex") return io::Format::latex;
  if (extension == ".html") throw InputError("a web page is written by --report, not --output");
  throw InputError(
      fmt::format("cannot tell a format from '{}'; end the name in .txt, .json, .csv, .md, .tex or "
                  ".xlsx, or give --format",
                  output.file));
}

}  // namespace

void check_format(const Output& output) {
  if (!is_workbook(output)) {
    format_of(output);
  } else if (output.format) {
    throw InputError(fmt::format("'{}' names a workbook, so leave out --format", output.file));
  }
}

void show(const Result& result, const Output& output) {
  io::RenderOptions options = output.render;
  bool verdict_on_screen = false;
  if (output.file.empty()) {
    if (const std::size_t width = output_width(); width > 0) {
      options.width = width;
      verdict_on_screen = options.table.empty() && format_of(output) != io::Format::csv;
    }
    print_result(io::render(result, format_of(output), options));
  } else if (is_workbook(output)) {
    write_workbook(output.file, result, options);
  } else {
    io::write_file(output.file, io::render(result, format_of(output), options));
  }
  for (const Note& note : result.notes) {
    if (!verdict_on_screen || std::ranges::count(result.verdict, note.message) == 0)
      print_note(note);
  }
}

void write_report(const Result& result, const Output& output) {
  for (const Note& note : report::write(output.report, result, output.render.digits)) {
    print_note(note);
  }
}

}  // namespace ridgelab::cli
