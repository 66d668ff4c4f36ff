#pragma once

#include <unzip.h>

#include <map>
#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "cli/read/bytes.h"
#include "cli/read/workbook/memory_file.h"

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
  struct Member {
    unz64_file_pos position;
    std::size_t size;
  };

  MemoryFile packed_;
  std::unique_ptr<void, decltype(&unzClose)> zip_{nullptr, unzClose};
  /// By their names in lower case.
  std::map<std::string, Member> entries_;
  std::size_t unpacked_ = 0;
};

/// Parses a part, and drops the namespace prefixes that some writers put on its elements.
pugi::xml_document parse_xml(std::string_view xml);

}  // namespace ridgelab::cli
