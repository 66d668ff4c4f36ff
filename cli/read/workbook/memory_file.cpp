#include "cli/read/workbook/memory_file.h"

#include <new>

namespace ridgelab::cli {
namespace {

MemoryFile& file_at(void* opaque) { return *static_cast<MemoryFile*>(opaque); }

unsigned long read_memory(void* opaque, void* /*stream*/, void* to, unsigned long size) {
  MemoryFile& file = file_at(opaque);
  const std::size_t copied = file.bytes.copy(static_cast<char*>(to), size, file.position);
  file.position += copied;
  return copied;
}

unsigned long write_memory(void* opaque, void* /*stream*/, const void* from, unsigned long size) {
  MemoryFile& file = file_at(opaque);
  try {
    file.bytes.replace(file.position, size, static_cast<const char*>(from), size);
  } catch (const std::bad_alloc&) {
    return 0;  // Exceptions must not pass through minizip, which is C.
  }
  file.position += size;
  return size;
}

long seek_memory(void* opaque, void* /*stream*/, ZPOS64_T offset, int origin) {
  MemoryFile& file = file_at(opaque);
  if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += file.position;
  if (origin == ZLIB_FILEFUNC_SEEK_END) offset += file.bytes.size();
  if (offset > file.bytes.size()) return -1;
  file.position = offset;
  return 0;
}

}  // namespace

zlib_filefunc64_def MemoryFile::functions() {
  zlib_filefunc64_def table{};
  table.zopen64_file = [](void* opaque, const void*, int) { return opaque; };
  table.zread_file = read_memory;
  table.zwrite_file = write_memory;
  table.ztell64_file = [](void* opaque, void*) -> ZPOS64_T { return file_at(opaque).position; };
  table.zseek64_file = seek_memory;
  table.zclose_file = table.zerror_file = [](void*, void*) { return 0; };
  table.opaque = this;
  return table;
}

}  // namespace ridgelab::cli
