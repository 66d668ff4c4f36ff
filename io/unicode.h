#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ridgelab::io {

/// Removes the first character of `text`. A byte that is not UTF-8 counts as U+FFFD.
char32_t take_character(std::string_view& text);

/// One line of valid UTF-8 that cannot steer a terminal: line breaks and tabs become spaces, and
/// other controls are spelt out, as in "<U+001B>".
std::string printable(std::string_view text);

/// The columns that printable text takes on a terminal.
std::size_t display_width(std::string_view text);

/// The parts between the marks. A mark at the very end starts no further part.
std::vector<std::string> split(std::string_view text, char mark);

}  // namespace ridgelab::io
