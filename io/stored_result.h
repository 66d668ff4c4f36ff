#pragma once

#include <string>
#include <string_view>

#include "io/document/entry.h"
#include "ridgelab/result.h"

namespace ridgelab::io {

/// JSON that keeps all of a result, by column: titles, kinds and infinities too.
std::string store_result(const Result& result);
Result restore_result(const Entry& entry);
Result result_from_json(std::string_view text);

}  // namespace ridgelab::io
