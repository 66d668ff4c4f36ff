#pragma once

#include <vector>

#include "cli/read/labelled/dataset.h"
#include "cli/read/read.h"

namespace ridgelab::cli {

/// Loads the member of a SAS transport file that the options name as the sheet, or else the first.
/// ReadStat alone would take a later member for rows, and a file that is cut short for a whole one.
void load_transport(Dataset& dataset, const Bytes& bytes, const ReadOptions& options,
                    std::vector<Note>& notes);

}  // namespace ridgelab::cli
