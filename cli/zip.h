#pragma once

#include <string>
#include <utility>
#include <vector>

namespace ridgelab::cli {

/// The bytes of a zip archive that holds these files, each a name and its content.
std::string zipped(const std::vector<std::pair<std::string, std::string>>& files);

}  // namespace ridgelab::cli
