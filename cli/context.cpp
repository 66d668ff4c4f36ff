#include "cli/context.h"

#include <fmt/format.h>

#include <utility>

#include "io/files.h"

namespace ridgelab::cli {

Run Context::run() {
  return {threads, [this](double share) { return bar.update(share); }};
}

void Context::check_outputs(const std::string& input) const {
  const std::string tables =
      output.file.empty() && io::is_stream("/dev/stdout") ? "/dev/stdout" : output.file;
  io::check_outputs({tables, save, output.report.page}, {input == "-" ? "/dev/stdin" : input});
  report::check(output.report, {output.file, save, output.report.page, input});
}

Input Context::open(Bytes bytes, const std::string& path, ReadOptions options) {
  check_outputs(path);
  for (const std::string& code : options.missing) {
    if (code.find(',') == std::string::npos) continue;
    note({{"one_missing_code",
           fmt::format("--missing '{}' is one code. For several, repeat the option.", code)}});
  }
  options.run = run();
  return {std::move(bytes), path, std::move(options)};
}

Frame Context::read(Input input) {
  Data data = input.read_whole();
  note(data.notes);
  return std::move(data.frame);
}

}  // namespace ridgelab::cli
