#pragma once

#include <string>

#include "cli/read/labelled/dataset.h"
#include "cli/read/read.h"

namespace ridgelab::cli {

/// Reads an SPSS, Stata or SAS file. The path is where to look for a SAS catalogue.
Data read_labelled(const Bytes& bytes, Package package, const std::string& path,
                   const ReadOptions& options);

}  // namespace ridgelab::cli
