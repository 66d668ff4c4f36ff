#pragma once

#include <string>
#include <vector>

#include "io/report/account.h"
#include "io/report/figures/figures.h"
#include "io/tables/page.h"

namespace ridgelab::report {

/// One page that loads nothing and runs no script.
std::string write_html(const Account& account, const io::Page& page, const Figures& figures,
                       const std::string& command);

}  // namespace ridgelab::report
