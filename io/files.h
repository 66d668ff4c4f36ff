#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ridgelab::io {

using Path = std::filesystem::path;

/// In lower case, with its dot.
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

}  // namespace ridgelab::io
