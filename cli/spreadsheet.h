#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ridgelab::cli {

struct CellStyle {
  /// The number format. "@" keeps text from being read as a number or a formula when it is edited.
  std::string pattern = "@";
  bool bold = false;
  std::string_view alignment = "left";
  bool underlined = false;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the 0 that this compares with.
  auto operator<=>(const CellStyle&) const = default;
};

/// Writes an .xlsx file (ECMA-376 part 1, SpreadsheetML) a cell at a time, from left to right.
/// libxlsxwriter is not used because it keeps 16 digits of a number, and a double needs 17.
class Spreadsheet {
 public:
  /// The start of the text that one cell can hold. It ends between characters.
  static std::string_view fitting_part(std::string_view text);

  /// Widths are in characters. A name that a sheet may not have is replaced.
  void start_sheet(const std::string& name, const std::vector<double>& widths,
                   std::size_t frozen_rows = 0, std::size_t frozen_columns = 0);
  void start_row();
  /// The value must be finite.
  void add_number(double value, const CellStyle& style);
  /// In `span` merged cells. The text must be `printable`; if it is empty, the cells are skipped.
  void add_text(std::string_view text, const CellStyle& style = {}, std::size_t span = 1);

  /// The bytes of the file.
  [[nodiscard]] std::string finish();

 private:
  struct Worksheet {
    std::string name;
    /// Its part, up to the latest cell.
    std::string xml;
    std::string merged_cells;
    std::size_t row = 0;
    std::size_t column = 0;
  };

  /// Moves on by so many cells, within the limits of a sheet.
  void advance(std::size_t cells);
  /// Opens the element of the next cell.
  std::string& start_cell(const CellStyle& style);
  [[nodiscard]] std::string styles_xml() const;

  std::vector<Worksheet> sheets_;
  /// Each gives the place of its key in the file's list.
  std::map<CellStyle, std::size_t> styles_;
  std::map<std::string, std::size_t> strings_;
  std::string strings_xml_;
};

}  // namespace ridgelab::cli
