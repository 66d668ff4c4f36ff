#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "io/files.h"
#include "ridgelab/text.h"

namespace ridgelab::io {

FileLock::FileLock(const Path& path) {
  if (path.empty() || is_stream(path)) return;
  const Path target = resolved(path);
  lock_file_ = target.parent_path() / ("." + target.filename().string() + ".lock");
  while ((descriptor_ = open(lock_file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) >= 0) {
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(descriptor_);
      refuse("another run is saving to '{}'; wait for it to end, or save to another file",
             path.string());
    }
    // The last holder may have removed the file between our opening it and locking it.
    struct stat status {};
    if (fstat(descriptor_, &status) != 0 || status.st_nlink > 0) return;
    close(descriptor_);
  }
}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  unlink(lock_file_.c_str());
  close(descriptor_);
}

}  // namespace ridgelab::io
