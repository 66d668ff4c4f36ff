#include "cli/read/workbook/archive.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "cli/read/limits.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {

Archive::Archive(const Bytes& bytes) {
  require_memory(static_cast<double>(bytes.size()));
  packed_.bytes = bytes.read(0, bytes.size());
  zlib_filefunc64_def functions = packed_.functions();
  zip_.reset(unzOpen2_64("workbook", &functions));
  int status = zip_ ? unzGoToFirstFile(zip_.get()) : UNZ_BADZIPFILE;
  for (; status == UNZ_OK; status = unzGoToNextFile(zip_.get())) {
    constexpr std::size_t longest_name = 1000;
    std::array<char, longest_name + 1> name{};
    unz_file_info64 info{};
    unz64_file_pos position{};
    if (unzGetCurrentFileInfo64(zip_.get(), &info, name.data(), longest_name, nullptr, 0, nullptr,
                                0) != UNZ_OK ||
        unzGetFilePos64(zip_.get(), &position) != UNZ_OK) {
      break;
    }
    entries_.emplace(folded(name.data()), Member{position, info.uncompressed_size});
  }
  if (status != UNZ_END_OF_LIST_OF_FILE) refuse("the workbook is damaged or cut short");
}

bool Archive::has(const std::string& part) const { return entries_.contains(folded(part)); }

std::string Archive::read(const std::string& part) {
  // The XML, pugixml's copy and tree, and the cells.
  constexpr double memory_per_byte = 8;
  if (!has(part)) return {};
  const Member& entry = entries_.at(folded(part));
  require_expansion(packed_.bytes.size(), entry.size);
  require_expansion(packed_.bytes.size(), unpacked_ += entry.size);
  require_memory(memory_per_byte * static_cast<double>(entry.size));

  std::string xml(entry.size, '\0');
  bool whole = unzGoToFilePos64(zip_.get(), &entry.position) == UNZ_OK &&
               unzOpenCurrentFile(zip_.get()) == UNZ_OK;
  for (std::size_t done = 0; whole && done < xml.size(); done += megabyte) {
    const auto length = static_cast<int>(std::min(megabyte, xml.size() - done));
    whole = unzReadCurrentFile(zip_.get(), &xml[done], length) == length;
  }
  // Closing the part compares its checksum.
  if (!whole || unzCloseCurrentFile(zip_.get()) != UNZ_OK)
    refuse("the workbook is damaged: its part '{}' cannot be unpacked", part);
  return xml;
}

pugi::xml_document parse_xml(std::string_view xml) {
  pugi::xml_document document;
  if (xml.empty()) return document;
  const pugi::xml_parse_result result = document.load_buffer(
      xml.data(), xml.size(),
      pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata);
  if (!result) refuse("the workbook is damaged: {}", folded(result.description()));
  if (std::strchr(document.document_element().name(), ':') == nullptr) return document;
  document.find_node([](pugi::xml_node node) {
    if (const char* colon = std::strchr(node.name(), ':'))
      node.set_name(std::string(colon + 1).c_str());
    return false;
  });
  return document;
}

}  // namespace ridgelab::cli
