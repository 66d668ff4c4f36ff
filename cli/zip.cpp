#include "cli/zip.h"

#include <zip.h>

#include <algorithm>
#include <memory>
#include <new>

#include "cli/read/limits.h"
#include "cli/read/workbook/memory_file.h"

namespace ridgelab::cli {

std::string zipped(const std::vector<std::pair<std::string, std::string>>& files) {
  // Everything is in memory, so a call can fail only for want of it.
  const auto require = [](bool done) {
    if (!done) throw std::bad_alloc();
  };
  MemoryFile packed;
  zlib_filefunc64_def functions = packed.functions();
  const auto close = [](void* archive) { return zipClose(archive, nullptr); };
  std::unique_ptr<void, decltype(close)> archive(
      zipOpen2_64("workbook", APPEND_STATUS_CREATE, nullptr, &functions), close);
  require(archive != nullptr);
  for (const auto& [name, content] : files) {
    constexpr int quick_level = 3;
    constexpr std::size_t most_without_zip64 = 0xffff'fffe;
    zip_fileinfo info{};
    info.tmz_date.tm_year = 1980;  // The format's first day, so that equal tables give equal bytes.
    info.tmz_date.tm_mday = 1;
    require(zipOpenNewFileInZip64(archive.get(), name.c_str(), &info, nullptr, 0, nullptr, 0,
                                  nullptr, Z_DEFLATED, quick_level,
                                  content.size() > most_without_zip64 ? 1 : 0) == ZIP_OK);
    for (std::size_t done = 0; done < content.size(); done += megabyte) {
      const auto length = static_cast<unsigned>(std::min(megabyte, content.size() - done));
      require(zipWriteInFileInZip(archive.get(), &content[done], length) == ZIP_OK);
    }
    require(zipCloseFileInZip(archive.get()) == ZIP_OK);
  }
  require(close(archive.release()) == ZIP_OK);
  return std::move(packed.bytes);
}

}  // namespace ridgelab::cli
