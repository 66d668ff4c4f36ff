#pragma once

#include "cli/command.h"
#include "io/study/record.h"
#include "io/study/study_file.h"

namespace ridgelab::cli {

/// The arguments of every command that starts from a study file: what may be set in place of the
/// file's values, and how to read the data files that it names.
struct StudyArguments {
  std::optional<std::int64_t> replications;
  ReadOptions read_options;

  void declare(CLI::App& app) {
    add_whole(app, "--replications", replications, "For each cell, in place of the study's number");
    add_read_options(app, read_options);
  }

  /// The study in `text`, which came from `file`: a study file or a result file.
  Study load(const std::string& text, const std::string& file, Context& context) const {
    context.check_outputs(file);
    const auto read_data = [&](const io::Path& path) { return context.read(path, read_options); };
    Study study = io::is_record(text) ? io::record_from_json(text, file).study
                                      : io::parse_study(text, read_data, file);
    study.replications = replications.value_or(study.replications);
    study.seed = context.seed.value_or(study.seed);
    context.output.report.background.definitions = study.options;
    return study;
  }
};

}  // namespace ridgelab::cli
