#pragma once

#include <string>

#include "io/report/figures/figures.h"
#include "io/report/narrative.h"
#include "io/tables/printout.h"

namespace ridgelab::report {

/// One page that loads nothing and runs no script.
std::string write_html(const Narrative& narrative, const io::Printout& printout,
                       const Figures& figures, const std::string& command);

}  // namespace ridgelab::report
