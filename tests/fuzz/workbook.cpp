#include <algorithm>

#include "cli/read/workbook/workbook.h"
#include "tests/fuzz/target.h"

// The input is the XML of a sheet, its strings and its styles, parted by form feeds. A zip file's
// checksums would keep the fuzzer from ever reaching them.
void fuzz(const std::string& input) {
  std::string_view rest = input;
  const auto next_part = [&] {
    const std::string_view part = rest.substr(0, rest.find('\f'));
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    return part;
  };
  const std::string_view sheet = next_part();
  const std::string_view strings = next_part();
  const ridgelab::cli::Lookups lookups(strings, next_part(), input.size() % 2 == 1);
  static_cast<void>(ridgelab::cli::Sheet(sheet, lookups).read({.run = {.threads = 1}}));
}
