#include "cli/read/input.h"

#include <utility>

#include "cli/read/format.h"
#include "cli/read/labelled/labelled.h"
#include "cli/read/workbook/workbook.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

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
  if (is_gzip(bytes_)) bytes_ = gunzip(bytes_);
  if (is_zip(bytes_)) return;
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
