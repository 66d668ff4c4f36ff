#include "io/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

#include "io/numbers.h"
#include "ridgelab/text.h"

namespace ridgelab::io {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_file(const Path& path, const char* mode) {
  return {std::fopen(path.c_str(), mode), std::fclose};
}

std::string cannot(std::string_view verb, const Path& path) {
  return fmt::format("cannot {} '{}'", verb, path.string());
}

[[noreturn]] void refuse_file(std::string_view verb, const Path& path, int code) {
  throw InputError(cannot(verb, path) + ": " + std::strerror(code));
}

[[noreturn]] void fail_to_write(const Path& path) {
  const int code = errno;
  throw std::system_error(code, std::generic_category(), cannot("write", path));
}

/// The number of the open descriptor that a name such as /dev/fd/1 stands for.
std::optional<int> descriptor_at(const Path& path) {
  std::error_code ignored;
  const auto descriptor = parsed<int>(path.filename().native());
  if (descriptor && fs::equivalent(path.parent_path(), "/dev/fd", ignored)) return descriptor;
  return std::nullopt;
}

/// A device or a pipe.
bool is_special(const Path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

bool same_file(const Path& a, const Path& b) {
  std::error_code ignored;
  return !b.empty() && (fs::equivalent(a, b, ignored) || resolved(a) == resolved(b));
}

void check_writable(const Path& path) {
  const Path target = resolved(path);
  if (const auto descriptor = descriptor_at(target)) {
    const int flags = fcntl(*descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) refuse_file("write", path, EBADF);
    return;
  }
  if (access((target.parent_path() / ".").c_str(), W_OK) != 0) refuse_file("write", path, errno);
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) refuse_file("write", path, errno);
  if (fs::is_directory(target)) refuse_file("write", path, EISDIR);
}

/// A descriptor is duplicated, because to open its file again would empty a log that it appends to.
File open_stream(const Path& path) {
  const auto descriptor = descriptor_at(resolved(path));
  if (!descriptor) return open_file(path, "wb");
  return {fdopen(dup(*descriptor), "wb"), std::fclose};
}

void write_all(const File& file, std::string_view content, const Path& path) {
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fflush(file.get()) != 0) {
    fail_to_write(path);
  }
}

}  // namespace

std::string extension_of(const Path& path) { return folded(path.extension().string()); }

Path resolved(const Path& path) {
  constexpr int most_links = 40;
  std::error_code error;
  Path target = fs::absolute(path);
  for (int links = 0; !descriptor_at(target); ++links) {
    if (!fs::is_symlink(target, error)) {
      const Path real = fs::weakly_canonical(target, error);
      return error ? target : real;
    }
    if (links == most_links) refuse_file("follow", path, ELOOP);
    target = target.parent_path() / fs::read_symlink(target);
  }
  return target;
}

bool is_stream(const Path& path) { return is_special(path) || descriptor_at(resolved(path)); }

std::string read_file(const Path& path) {
  const File file = open_file(path, "rb");
  if (!file) refuse_file("read", path, errno);
  std::string content;
  std::array<char, 1 << 16> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    content.append(block.data(), count);
  }
  if (std::ferror(file.get())) refuse_file("read", path, errno);
  return content;
}

void check_outputs(const std::vector<Path>& outputs, const std::vector<Path>& inputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (output->empty() || is_special(*output)) continue;
    for (const Path& input : inputs) {
      if (same_file(*output, input)) {
        throw InputError(cannot("write", *output) + ": that would overwrite an input");
      }
    }
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
      // Two streams into one file follow each other, and neither is lost.
      if (same_file(*output, *earlier) && !(is_stream(*output) && is_stream(*earlier))) {
        throw InputError(cannot("write", *output) + ": it is named for two outputs");
      }
    }
    check_writable(*output);
  }
}

void replace_file(const Path& path, const std::function<void(const Path&)>& write) {
  check_writable(path);
  static std::atomic<int> serial = 0;
  const Path target = resolved(path);
  const Path temporary =
      target.parent_path() / fmt::format(".ridgelab-{}-{}.tmp", getpid(), serial++);
  try {
    const File file = open_file(temporary, "wb");
    if (!file) fail_to_write(path);
    if (fs::exists(target)) fs::permissions(temporary, fs::status(target).permissions());
    write(temporary);
    if (fsync(fileno(file.get())) != 0) fail_to_write(path);
    fs::rename(temporary, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw;
  }
}

void write_file(const Path& path, std::string_view content) {
  if (is_stream(path)) return write_all(open_stream(path), content, path);
  replace_file(
      path, [&](const Path& temporary) { write_all(open_file(temporary, "wb"), content, path); });
}

}  // namespace ridgelab::io
