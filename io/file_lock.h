#pragma once

#include "io/files.h"

namespace ridgelab::io {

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

}  // namespace ridgelab::io
