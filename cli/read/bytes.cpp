#include "cli/read/bytes.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "cli/read/limits.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

constexpr std::size_t transfer_size = 1 << 16;

std::string last_error() { return std::generic_category().message(errno); }

std::FILE* unnamed_file() {
  std::string path = std::filesystem::temp_directory_path() / "ridgelab-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) refuse("cannot make the temporary file '{}': {}", path, last_error());
  unlink(path.c_str());
  return fdopen(descriptor, "w+b");
}

/// Tapes, `tar` and some servers pad a file with zeros.
bool only_zeros_from(const Bytes& bytes, std::size_t offset) {
  constexpr std::size_t step = 512;
  for (; offset < bytes.size(); offset += step) {
    if (bytes.read(offset, step).find_first_not_of('\0') != std::string::npos) return false;
  }
  return true;
}

}  // namespace

Bytes Bytes::open(const std::string& path) {
  std::unique_ptr<std::FILE, Close> file(path == "-" ? fdopen(dup(STDIN_FILENO), "rb")
                                                     : std::fopen(path.c_str(), "rb"));
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) {
    refuse("cannot open '{}': {}", path, last_error());
  }
  Bytes bytes;
  if (S_ISREG(status.st_mode) && path != "-") {
    bytes.size_ = static_cast<std::size_t>(status.st_size);
    bytes.file_ = std::move(file);
    return bytes;
  }
  std::string buffer(transfer_size, '\0');
  while (const std::size_t got = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    bytes.append({buffer.data(), got});
  }
  if (std::ferror(file.get()) != 0) refuse("cannot read '{}': {}", path, last_error());
  return bytes;
}

std::size_t Bytes::copy(std::size_t offset, std::size_t length, char* to) const {
  if (offset >= size_) return 0;
  length = std::min(length, size_ - offset);
  if (!file_) return memory_.copy(to, length, offset);
  for (std::size_t done = 0; done < length;) {
    const ssize_t got =
        pread(fileno(file_.get()), to + done, length - done, static_cast<off_t>(offset + done));
    if (got < 0) refuse("cannot read the file: {}", last_error());
    if (got == 0) refuse("the file shrank while it was being read");
    done += static_cast<std::size_t>(got);
  }
  return length;
}

std::string Bytes::read(std::size_t offset, std::size_t length) const {
  std::string text(std::min(length, size_ - std::min(offset, size_)), '\0');
  copy(offset, text.size(), text.data());
  return text;
}

void Bytes::append(std::string_view more) {
  constexpr std::size_t most_in_memory = 32 * megabyte;
  size_ += more.size();
  memory_ += more;
  if (size_ <= most_in_memory) return;
  if (!file_) file_.reset(unnamed_file(), Close());
  if (std::fwrite(memory_.data(), 1, memory_.size(), file_.get()) != memory_.size() ||
      std::fflush(file_.get()) != 0) {
    refuse("cannot write a temporary copy of the data: {}; TMPDIR says where it goes",
           last_error());
  }
  std::string().swap(memory_);
}

Bytes gunzip(const Bytes& packed) {
  constexpr int gzip_wrapper = 16;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);

  Bytes unpacked;
  std::string in(transfer_size, '\0');
  std::string out(transfer_size, '\0');
  for (std::size_t offset = 0;;) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef*>(in.data());
      stream.avail_in = static_cast<uInt>(packed.copy(offset, in.size(), in.data()));
      offset += stream.avail_in;
    }
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = transfer_size;
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) refuse("the gzip file is damaged or cut short");
    unpacked.append({out.data(), transfer_size - stream.avail_out});
    require_expansion(offset, unpacked.size());
    if (status == Z_STREAM_END) {
      if (only_zeros_from(packed, offset - stream.avail_in)) return unpacked;
      inflateReset(&stream);  // bgzip and `cat` write several members.
    }
  }
}

}  // namespace ridgelab::cli
