#pragma once

#include <ioapi.h>

#include <new>
#include <string>

namespace ridgelab::cli {

/// A file in memory for minizip to read or write.
struct MemoryFile {
  std::string bytes;
  std::size_t position = 0;

  /// They refer to this object, which must stay where it is while they are in use.
  zlib_filefunc64_def functions() {
    zlib_filefunc64_def table{};
    table.zopen64_file = [](void* self, const void*, int) { return self; };
    table.zread_file = read;
    table.zwrite_file = write;
    table.ztell64_file = [](void* self, void*) -> ZPOS64_T { return at(self).position; };
    table.zseek64_file = seek;
    table.zclose_file = table.zerror_file = [](void*, void*) { return 0; };
    table.opaque = this;
    return table;
  }

 private:
  static MemoryFile& at(void* self) { return *static_cast<MemoryFile*>(self); }

  static unsigned long read(void* self, void* /*stream*/, void* to, unsigned long size) {
    const std::size_t copied = at(self).bytes.copy(static_cast<char*>(to), size, at(self).position);
    at(self).position += copied;
    return copied;
  }

  static unsigned long write(void* self, void* /*stream*/, const void* from, unsigned long size) {
    try {
      at(self).bytes.replace(at(self).position, size, static_cast<const char*>(from), size);
    } catch (const std::bad_alloc&) {
      return 0;  // Exceptions must not pass through minizip, which is C.
    }
    at(self).position += size;
    return size;
  }

  static long seek(void* self, void* /*stream*/, ZPOS64_T offset, int origin) {
    if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += at(self).position;
    if (origin == ZLIB_FILEFUNC_SEEK_END) offset += at(self).bytes.size();
    if (offset > at(self).bytes.size()) return -1;
    at(self).position = offset;
    return 0;
  }
};

}  // namespace ridgelab::cli
