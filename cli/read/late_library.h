#pragma once

namespace ridgelab::cli {

/// Loads the shared library if need be. Throws if it or the function is not there.
void* late_function(const char* library, const char* name);

}  // namespace ridgelab::cli

/// A member that stands in for a C function, so that the program need not be linked to its library.
/// Those for workbooks bring in OpenSSL, and would take nearly half of every start.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare.
#define RIDGELAB_LATE(library, function) \
  decltype(&::function) function =       \
      reinterpret_cast<decltype(&::function)>(late_function(library, #function))
// NOLINTEND(bugprone-macro-parentheses)
