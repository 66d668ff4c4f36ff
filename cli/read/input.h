#pragma once

#include <memory>
#include <string>

#include "cli/read/bytes.h"
#include "cli/read/read.h"
#include "cli/read/text/chunks.h"

namespace ridgelab::cli {

/// An open data file, to be read whole or, if it is delimited text, in chunks.
class Input {
 public:
  /// The path is only used to find files that belong with this one.
  Input(Bytes bytes, std::string path, ReadOptions options);

  /// Null unless the file is large, and delimited text.
  [[nodiscard]] Chunks* worth_streaming() const {
    return chunks_ && chunks_->count() > kMostChunksReadWhole ? chunks_.get() : nullptr;
  }
  Data read_whole();

 private:
  static constexpr std::ptrdiff_t kMostChunksReadWhole = 32;

  Bytes bytes_;
  std::string path_;
  ReadOptions options_;
  std::unique_ptr<Chunks> chunks_;
};

}  // namespace ridgelab::cli
