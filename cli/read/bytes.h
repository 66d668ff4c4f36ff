#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace ridgelab::cli {

/// A file's content, which any thread may read at any offset. What is piped in, unpacked or
/// decoded is kept in memory while it is small, and then in a temporary file that has no name.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::string content) : size_(content.size()), memory_(std::move(content)) {}
  /// The path "-" is standard input.
  static Bytes open(const std::string& path);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Returns how many bytes there were to copy.
  std::size_t copy(std::size_t offset, std::size_t length, char* to) const;
  [[nodiscard]] std::string read(std::size_t offset, std::size_t length) const;

  void append(std::string_view more);

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  std::size_t size_ = 0;
  std::string memory_;
  std::shared_ptr<std::FILE> file_;
};

Bytes gunzip(const Bytes& packed);

}  // namespace ridgelab::cli
