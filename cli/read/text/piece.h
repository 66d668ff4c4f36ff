#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/read/table/block.h"
#include "cli/read/text/fields.h"
#include "cli/read/text/sketch.h"

namespace ridgelab::cli {

/// How far the parsing of one chunk got.
struct Outcome {
  enum class End { unread, complete, open_quote, not_utf8, bad_row };

  End end = End::unread;
  /// Of the file, blank ones too, up to and including one that is at fault.
  std::ptrdiff_t rows = 0;
  /// What is wrong with a bad row, in words that follow its number.
  std::string complaint;
};

struct Piece {
  Outcome outcome;
  ParsedRows block;
  std::vector<Tally> tallies;
};

Piece parse_piece(Fields& fields, const Sketch& sketch, const Plan& plan,
                  const ReadOptions& options, const ScanOptions& scan_options);

}  // namespace ridgelab::cli
