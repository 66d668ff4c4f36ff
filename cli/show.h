#pragma once

#include <optional>
#include <string>

#include "io/report/report.h"
#include "io/tables/render.h"

namespace ridgelab::cli {

struct Output {
  /// Empty is standard output.
  std::string file;
  /// Unset takes it from the file's extension.
  std::optional<io::Format> format;
  /// For standard output, when no format is named.
  io::Format usual = io::Format::text;
  io::RenderOptions render;
  report::Request report;
};

/// Throws `InputError` if the format cannot be told. Call it before the work.
void check_format(const Output& output);

/// Where every command ends.
void show(const Result& result, const Output& output);

/// The page and the figures, if they were asked for.
void write_report(const Result& result, const Output& output);

}  // namespace ridgelab::cli
