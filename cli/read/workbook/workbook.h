#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "cli/read/bytes.h"
#include "cli/read/read.h"
#include "cli/read/table/layout.h"

namespace ridgelab::cli {

/// What the cells of all sheets refer to (ECMA-376 part 1, sections 18.4 and 18.8).
struct Lookups {
  Lookups(std::string_view strings_xml, std::string_view styles_xml, bool from_1904);

  std::vector<std::string> strings;
  /// For each cell style, whether it shows a number as a date.
  std::vector<bool> date_styles;
  bool counts_from_1904;
};

/// The cells of one worksheet. They refer to the lookups, which must outlive them.
class Sheet {
 public:
  Sheet(std::string_view xml, const Lookups& lookups);
  Sheet(const Sheet&) = delete;
  Sheet& operator=(const Sheet&) = delete;

  [[nodiscard]] bool empty() const { return rows_.empty(); }
  /// Whether some row has a number beside another cell, as a cover page seldom has.
  [[nodiscard]] bool has_numbers() const;
  [[nodiscard]] Data read(const ReadOptions& options) const;

 private:
  std::deque<std::string> texts_;
  std::vector<Row> rows_;
};

/// Reads the sheet of an .xlsx file that the options name, or else the first that holds a table.
Data read_workbook(const Bytes& bytes, const ReadOptions& options);

}  // namespace ridgelab::cli
