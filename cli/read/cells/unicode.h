#pragma once

#include <string>
#include <string_view>

namespace ridgelab::cli {

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

/// Without the spaces, control characters and invisible marks at its ends.
std::string_view stripped(std::string_view text);

/// With each accent joined to its letter (NFC), as keyboards type it.
std::string composed(std::string_view text);

/// The same for texts that differ only in case or in the width of their letters.
std::string caseless(std::string_view text);

/// A code point as UTF-8.
std::string encoded(char32_t point);

/// Short and on one line, to be quoted in a message.
std::string excerpt(std::string_view text);

/// The longest start of the text that has at most `most` bytes and ends between characters.
std::string_view head_of(std::string_view text, std::size_t most);

}  // namespace ridgelab::cli
