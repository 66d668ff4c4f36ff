#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/read/input.h"
#include "cli/show.h"
#include "cli/terminal.h"

namespace ridgelab::cli {

/// What every command is run with.
struct Context {
  Output output;
  /// The file of `--save`, in the commands that have it.
  std::string save;
  std::optional<std::int64_t> seed;
  int threads = 0;
  /// On the command and its inputs. They go before those of the result.
  std::vector<Note> notes;
  ProgressBar bar;
  /// Reads the arguments into the options that the command has declared, and checks the outputs.
  std::function<void()> parse;
  /// Called once the result has reached the user.
  std::function<void()> after_showing = [] {};

  Run run();
  void note(const std::vector<Note>& more) { notes.insert(notes.end(), more.begin(), more.end()); }

  /// Refuses outputs that cannot be written, or that would overwrite this input.
  void check_outputs(const std::string& input = "") const;

  /// Opens a data file, which no output may then overwrite.
  Input open(const std::string& path, ReadOptions options) {
    return open(Bytes::open(path), path, std::move(options));
  }
  Input open(Bytes bytes, const std::string& path, ReadOptions options);
  Frame read(Input input);
  Frame read(const std::string& path, const ReadOptions& options) {
    return read(open(path, options));
  }
};

}  // namespace ridgelab::cli
