#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "cli/read/table/block.h"

namespace ridgelab::cli {

/// A table as traced blocks, whose row numbers are those of the file.
struct TracedTable {
  std::ptrdiff_t blocks = 0;
  std::function<ParsedRows(std::ptrdiff_t)> block;
  const Plan& plan;
};

/// The numbers of the rows that summarise others, in order, with a note if there are any. Refuses
/// a row that may be one, unless the options say what to do. The rules are in docs/data-files.md.
std::vector<std::ptrdiff_t> find_totals(const TracedTable& table, const ReadOptions& options,
                                        std::vector<Note>& notes);

/// Whether a large table is worth that search, going by its tallies and by traced samples of its
/// first and last rows.
bool may_hold_totals(const ParsedRows& head, const ParsedRows& tail, std::span<const Tally> tallies,
                     const Plan& plan);

}  // namespace ridgelab::cli
