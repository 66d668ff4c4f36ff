#include <iconv.h>
#include <uchardet.h>

#include <cstdint>
#include <memory>

#include "cli/read/text/sketch.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

constexpr auto encoding_advice =
    "pass --encoding with its name. Excel saves CSV as windows-1252 in western Europe and the "
    "Americas, windows-1250 in central Europe, cp932 in Japan and cp874 in Thailand";

}  // namespace

std::string guess_encoding(std::string_view sample) {
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(),
                                                                       uchardet_delete);
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  std::string name = uchardet_get_charset(detector.get());
  if (name.empty())
    refuse("the file is not UTF-8, and its encoding is unclear; {}", encoding_advice);
  return name;
}

Bytes to_utf8(const Bytes& bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    refuse("unknown encoding '{}'; --encoding takes the names that 'iconv -l' lists", encoding);
  }
  const std::unique_ptr<void, decltype(&iconv_close)> closer(converter, iconv_close);

  constexpr std::size_t step = 1 << 16;
  Bytes decoded;
  std::string out(4 * step, '\0');
  for (std::size_t offset = 0; offset < bytes.size();) {
    std::string in = bytes.read(offset, step);
    char* from = in.data();
    char* to = out.data();
    std::size_t unread = in.size();
    std::size_t room = out.size();
    iconv(converter, &from, &unread, &to, &room);
    // A character that is only cut off by the step's end is read whole in the next.
    if (unread == in.size()) {
      refuse("byte {} of the file is not text in {}; {}", offset + 1, encoding, encoding_advice);
    }
    offset += in.size() - unread;
    if (offset == bytes.size()) iconv(converter, nullptr, nullptr, &to, &room);
    decoded.append({out.data(), to});
  }
  return decoded;
}

}  // namespace ridgelab::cli
