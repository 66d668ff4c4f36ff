#pragma once

#include <string>
#include <string_view>

#include "cli/read/bytes.h"

namespace ridgelab::cli {

/// The encoding of text that is not UTF-8, as a name that iconv knows. Refuses where the
/// sample does not settle it.
std::string guess_encoding(std::string_view sample);

Bytes to_utf8(const Bytes& bytes, const std::string& encoding);

}  // namespace ridgelab::cli
