#pragma once

#include <zip.h>

#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "cli/read/bytes.h"
#include "cli/read/late_library.h"

namespace ridgelab::cli {

/// The zip file that holds a workbook's XML parts.
class Archive {
 public:
  explicit Archive(const Bytes& bytes);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  [[nodiscard]] bool has(const std::string& part) const;
  /// Empty if there is no such part.
  std::string read(const std::string& part);

 private:
  RIDGELAB_LATE(LIBZIP, zip_discard);
  RIDGELAB_LATE(LIBZIP, zip_fclose);
  RIDGELAB_LATE(LIBZIP, zip_fopen_index);
  RIDGELAB_LATE(LIBZIP, zip_fread);
  RIDGELAB_LATE(LIBZIP, zip_name_locate);
  RIDGELAB_LATE(LIBZIP, zip_open_from_source);
  RIDGELAB_LATE(LIBZIP, zip_source_buffer_create);
  RIDGELAB_LATE(LIBZIP, zip_source_free);
  RIDGELAB_LATE(LIBZIP, zip_stat);

  std::string packed_;
  std::unique_ptr<zip_t, decltype(zip_discard)> zip_{nullptr, zip_discard};
  std::size_t unpacked_ = 0;
};

/// Parses a part, and drops the namespace prefixes that some writers put on its elements.
pugi::xml_document parse_xml(std::string_view xml);

}  // namespace ridgelab::cli
