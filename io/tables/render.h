#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "ridgelab/names.h"
#include "ridgelab/result.h"

namespace ridgelab::io {

enum class Format { text, json, csv, markdown, latex };

struct RenderOptions {
  /// Show only the table of this name. Empty shows all, or in CSV the main one.
  std::string table;
  /// Significant digits, for the formats that round. JSON and CSV never do.
  int digits = 4;
  /// Text is wrapped to this many columns.
  std::size_t width = 100;
  /// For a long CSV table; 0 takes every core.
  int threads = 1;
};

/// Only JSON holds the notes, which each front end otherwise shows in its own way.
std::string render(const Result& result, Format format, const RenderOptions& options = {});

}  // namespace ridgelab::io

template <>
struct ridgelab::Spelling<ridgelab::io::Format> {
  static constexpr auto what = "format";
  static constexpr std::array names{"text", "json", "csv", "markdown", "latex"};
};
