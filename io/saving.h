#pragma once

#include <stdexcept>
#include <string>

#include "ridgelab/result.h"

namespace ridgelab::io {

inline constexpr auto kNotSaved = "not_saved";

/// Calls `save`. If that fails, the result gets a note with the code `kNotSaved`: it is still
/// sound, and to throw would be to lose it.
void save_or_note(Result& result, const auto& save) {
  try {
    save();
  } catch (const std::runtime_error& error) {
    result.notes.push_back(
        {kNotSaved, std::string("The result was not saved: ") + error.what() + "."});
  }
}

}  // namespace ridgelab::io
