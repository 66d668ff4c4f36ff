#pragma once

#include <ioapi.h>

#include <cstddef>
#include <string>

namespace ridgelab::cli {

/// A file in memory for minizip to read or write.
struct MemoryFile {
  std::string bytes;
  std::size_t position = 0;

  /// They refer to this object, which must stay where it is while they are in use.
  zlib_filefunc64_def functions();
};

}  // namespace ridgelab::cli
