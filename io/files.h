#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ridgelab/result.h"

namespace ridgelab::io {

using Path = std::filesystem::path;

/// The file's extension in lower case, with its dot.
std::string extension_of(const Path& path);

/// Where a write to `path` lands: at the end of its links, even if nothing is there yet.
Path resolved(const Path& path);

/// Whether it is a device, a pipe or an open descriptor such as /dev/stdout. A stream can only be
/// added to: it is never replaced or read back.
bool is_stream(const Path& path);

std::string read_file(const Path& path);

/// Throws `InputError` if an output cannot be written, or is an input or another output. Call it
/// before the work, so that none is wasted. Empty paths are passed over.
void check_outputs(const std::vector<Path>& outputs, const std::vector<Path>& inputs = {});

/// Has `write` fill a temporary file, which then takes the place of `path`. Whatever happens,
/// `path` holds either all of its old content or all of the new.
void replace_file(const Path& path, const std::function<void(const Path& temporary)>& write);

/// Through `replace_file`, unless `path` is a stream.
void write_file(const Path& path, std::string_view content);

/// Keeps a second run from saving to a file while the first is still at work on it.
///
/// Each save replaces the file, so the lock is held on a hidden one beside it. The system releases
/// the lock if the process is killed. A file system that has no locks gives no protection.
class FileLock {
 public:
  /// Throws `InputError` if another run holds the lock. An empty path or a stream needs none.
  explicit FileLock(const Path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  Path lock_file_;
  int descriptor_ = -1;
};

inline constexpr auto kNotSaved = "not_saved";

/// Calls `save`. If that fails, the result gets a note with the code `kNotSaved`: it is still
/// sound, and to throw would be to lose it.
void save_or_note(Result& result, const auto& save) {
  try {
    save();
  } catch (const std::runtime_error& error) {
    result.notes.push_back(
        {kNotSaved, std::string("The result was not saved: ") + error.what() + "."});
  }
}

}  // namespace ridgelab::io
