#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/files.h"
#include "ridgelab/study.h"

namespace ridgelab::io {

/// The content of a study result file, which docs/file-formats.md describes.
struct Record {
  Study study;
  /// The release that made the tally. No other can read its sums.
  std::string program = version();
  std::string simd = simd_target();
  Shard shard;
  /// False in a checkpoint.
  bool finished = false;
  Tally tally;
  /// The tables of a whole, finished study, kept so that every later release can show them.
  std::optional<Result> summary;
};

/// Tells a result file from a study file.
bool is_record(std::string_view text);

std::string record_to_json(const Record& record);
/// `source` names the text in messages.
Record record_from_json(std::string_view text, const std::string& source = "");

void save_record(const Path& path, const Record& record);
Record load_record(const Path& path);

/// Reads a shard that is written as "2/8".
Shard parse_shard(std::string_view text);

// When the work in one result file may be joined with other work.

/// The first key in which two studies differ; empty if they are the same.
std::string study_difference(const Study& a, const Study& b);

/// What is in a file that `next` is to replace. Refuses anything but the same study and shard.
std::optional<Record> load_replaceable(const Path& file, const Record& next);

void check_same_release(const Record& record, const Path& file);

Note mixed_targets(const Record& a, const Record& b);

}  // namespace ridgelab::io
