#include "cli/read/workbook/archive.h"

#include <cstring>

#include "base/text.h"
#include "cli/read/limits.h"

namespace ridgelab::cli {

Archive::Archive(const Bytes& bytes) {
  require_memory(static_cast<double>(bytes.size()));
  packed_ = bytes.read(0, bytes.size());
  zip_source_t* source = zip_source_buffer_create(packed_.data(), packed_.size(), 0, nullptr);
  zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (zip_) return;
  zip_source_free(source);
  refuse("the workbook is damaged or cut short");
}

bool Archive::has(const std::string& part) const {
  return zip_name_locate(zip_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::string Archive::read(const std::string& part) {
  // The XML, pugixml's copy and tree, and the cells.
  constexpr double memory_per_byte = 8;
  zip_stat_t entry{};
  if (zip_stat(zip_.get(), part.c_str(), ZIP_FL_NOCASE, &entry) != 0) return {};
  require_expansion(packed_.size(), entry.size);
  require_expansion(packed_.size(), unpacked_ += entry.size);
  require_memory(memory_per_byte * static_cast<double>(entry.size));

  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(zip_.get(), entry.index, 0), zip_fclose);
  std::string xml(entry.size, '\0');
  // Reading past the end is what makes libzip compare the checksum.
  char beyond = 0;
  if (!file || zip_fread(file.get(), xml.data(), xml.size()) != std::ssize(xml) ||
      zip_fread(file.get(), &beyond, 1) != 0) {
    refuse("the workbook is damaged: its part '{}' cannot be unpacked", part);
  }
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
