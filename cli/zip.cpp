#include "cli/zip.h"

#include <zip.h>

#include <memory>
#include <new>
#include <tuple>

namespace ridgelab::cli {

std::string zipped(const std::vector<std::pair<std::string, std::string>>& files) {
  // Everything is in memory, so a call can fail only for want of it.
  const auto require = [](bool done) {
    if (!done) throw std::bad_alloc();
  };
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> buffer(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  require(buffer != nullptr);
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(buffer.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  require(archive != nullptr);
  zip_source_keep(buffer.get());
  for (const auto& [name, content] : files) {
    zip_source_t* source = zip_source_buffer(archive.get(), content.data(), content.size(), 0);
    const zip_int64_t index = zip_file_add(archive.get(), name.c_str(), source, 0);
    if (index < 0) zip_source_free(source);
    constexpr int quick_level = 3;
    require(index >= 0 &&
            zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, quick_level) == 0);
  }
  require(zip_close(archive.get()) == 0);
  std::ignore = archive.release();

  zip_stat_t status;
  zip_stat_init(&status);
  require(zip_source_stat(buffer.get(), &status) == 0 && zip_source_open(buffer.get()) == 0);
  std::string bytes(status.size, '\0');
  require(zip_source_read(buffer.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  zip_source_close(buffer.get());
  return bytes;
}

}  // namespace ridgelab::cli
