#pragma once

#include <functional>
#include <vector>

#include "cli/read/table/block.h"

namespace ridgelab::cli {

/// The block's values as a frame, without a copy.
Frame view(ParsedRows block, const Plan& plan);

/// Stacks blocks into a frame whose columns are contiguous, freeing each when it has been copied.
Frame stack(std::vector<ParsedRows> blocks, const Plan& plan, const Run& run);

/// Reads a table whose cells are at hand. `fill` adds every row to the scan, and is called again
/// if not all columns are plain numbers, or if some rows are totals.
Data tabulate(const std::vector<std::string>& names, std::ptrdiff_t rows,
              const ReadOptions& options, const std::function<void(BlockScan&)>& fill);

}  // namespace ridgelab::cli
