#pragma once

#include <zip.h>

#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "cli/read/bytes.h"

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
  std::string packed_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
  std::size_t unpacked_ = 0;
};

/// Parses a part, and drops the namespace prefixes that some writers put on its elements.
pugi::xml_document parse_xml(std::string_view xml);

}  // namespace ridgelab::cli
