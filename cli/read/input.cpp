#include "cli/read/input.h"

#include <algorithm>
#include <array>
#include <utility>

#include "cli/read/labelled/labelled.h"
#include "cli/read/workbook/workbook.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

using namespace std::string_view_literals;
using Signature = std::pair<std::string_view, std::string_view>;

constexpr std::size_t signature_size = 1024;
constexpr auto gzip_signature = "\x1f\x8b";
constexpr auto zip_signature = "PK\3\4";

constexpr std::array foreign_formats{
    Signature{"\xd0\xcf\x11\xe0", "an .xls workbook, or one with a password"},
    Signature{"PAR1\x15", "a Parquet file"},
    Signature{"ARROW1\0"sv, "an Arrow file"},
    Signature{"\x89HDF", "an HDF5 file"},
    Signature{"\x93NUMPY", "a NumPy array"},
    Signature{"MATLAB 5.0", "a MATLAB file"},
    Signature{"SQLite format 3", "an SQLite database"},
    Signature{"X\n\0\0"sv, "an R object"},
    Signature{"RDX2\n", "an R workspace"},
    Signature{"RDX3\n", "an R workspace"},
    Signature{"%PDF-", "a PDF document"},
    Signature{"BZh91AY", "packed with bzip2"},
    Signature{"\3757zXZ", "packed with xz"},
    Signature{"\x28\xb5\x2f\xfd", "packed with zstd"},
    Signature{"<?xml", "XML"},
    Signature{"<!DOCTYPE", "a web page"},
    Signature{"<!doctype", "a web page"},
    Signature{"<html", "a web page"},
    Signature{"{\"", "JSON"},
    Signature{"[{", "JSON"},
    Signature{"{\n", "JSON"},
    Signature{"[\n", "JSON"}};

/// Before release 13 a Stata file starts with its version, its byte order and the byte 1.
bool is_old_stata(std::string_view head) {
  return head.size() > 3 && head[0] >= 104 && head[0] <= 115 && (head[1] == 1 || head[1] == 2) &&
         head[2] == 1;
}

/// A format is told by its first bytes, since a pipe has no name and names are often wrong.
std::optional<Package> package_of(const Bytes& bytes) {
  const std::string head = bytes.read(0, signature_size);
  if (head.starts_with("$FL2") || head.starts_with("$FL3")) return Package::spss;
  if (head.find(" SPSS PORT FILE") != std::string::npos) return Package::spss_portable;
  if (head.starts_with("<stata_dta>") || is_old_stata(head)) return Package::stata;
  if (head.find("\xc2\xea\x81\x60\xb3\x14\x11\xcf") == 12) return Package::sas;
  if (head.starts_with("HEADER RECORD*******LIB")) return Package::sas_transport;
  return std::nullopt;
}

/// Refuses what is plainly not delimited text, by its name if that is known.
void require_text(const Bytes& bytes, bool encoding_given) {
  if (bytes.size() == 0) refuse("the file is empty");
  const std::string head = bytes.read(0, signature_size);
  for (const auto& [start, name] : foreign_formats) {
    if (head.starts_with(start))
      refuse("the file is {}, which cannot be read; save the table as CSV or .xlsx", name);
  }
  const bool wide = head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff") ||
                    head.starts_with("\0\0\xfe\xff"sv);
  if (wide || encoding_given) return;
  // One byte in nine of random data is a control character.
  const auto controls = std::count_if(
      head.begin(), head.end(), [](unsigned char c) { return c < ' ' && (c < '\t' || c > '\r'); });
  if (controls > 2 + std::ssize(head) / 20) {
    refuse(
        "the file is not text, nor in a format that can be read; if it is UTF-16, pass --encoding "
        "UTF-16LE");
  }
}

void require_either(std::string_view option, const std::string& value, std::string_view one,
                    std::string_view other) {
  if (!value.empty() && value != one && value != other)
    refuse("{} takes '{}' or '{}', not '{}'", option, one, other, value);
}

}  // namespace

Input::Input(Bytes bytes, std::string path, ReadOptions options)
    : bytes_(std::move(bytes)), path_(std::move(path)), options_(std::move(options)) {
  require_either("--decimal", options_.decimal, ".", ",");
  require_either("--date-order", options_.date_order, "dmy", "mdy");
  require_either("--totals", options_.totals, "keep", "drop");
  if (bytes_.read(0, 2) == gzip_signature) bytes_ = gunzip(bytes_);
  if (bytes_.read(0, 4) == zip_signature) return;
  const std::optional<Package> package = package_of(bytes_);
  if (!options_.sheet.empty() && package != Package::sas_transport)
    refuse("--sheet was given, but the file is not an .xlsx workbook or a SAS transport file");
  if (package) return;
  require_text(bytes_, !options_.encoding.empty());
  chunks_ = std::make_unique<Chunks>(std::move(bytes_), options_);
}

Data Input::read_whole() {
  if (chunks_) return chunks_->read_whole();
  if (const auto package = package_of(bytes_))
    return read_labelled(bytes_, *package, path_, options_);
  return read_workbook(bytes_, options_);
}

}  // namespace ridgelab::cli
