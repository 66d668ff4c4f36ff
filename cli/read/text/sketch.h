#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cli/read/bytes.h"
#include "cli/read/read.h"
#include "cli/read/table/layout.h"

namespace ridgelab::cli {

/// The encoding of text that is not UTF-8, as a name that iconv knows. Refuses where the
/// sample does not settle it.
std::string guess_encoding(std::string_view sample);

Bytes to_utf8(const Bytes& bytes, const std::string& encoding);

/// For a table with one column: the ASCII unit separator, which text does not contain.
constexpr char no_delimiter = '\x1f';

/// The one in the options, or else the one that best makes a table of the bytes in the range.
char find_delimiter(const Bytes& bytes, std::size_t begin, std::size_t end,
                    const ReadOptions& options);

/// The form of a text file, as its two ends show it.
struct Sketch {
  char delimiter = ',';
  Header header;
  /// The bytes that hold the rows of data.
  std::size_t begin = 0, end = 0;
  /// How many of the file's rows come before them.
  std::ptrdiff_t rows_above = 0;
  std::vector<Note> notes;
};

/// The end of the whole lines at `begin` that are enough to judge a file by.
std::size_t sample_end(const Bytes& bytes, std::size_t begin, std::ptrdiff_t skipped_lines = 0);

Sketch sketch_text(const Bytes& utf8, const ReadOptions& options);

}  // namespace ridgelab::cli
