#include "cli/commands/study.h"

#include "io/study/record.h"
#include "io/study/study_file.h"

namespace ridgelab::cli {

void StudyCommand::declare_study(CLI::App& app) {
  add_whole(app, "--replications", replications_, "For each cell, in place of the study's number");
  add_read_options(app, read_options_);
}

Study StudyCommand::load_study(const std::string& text, const std::string& file,
                               Context& context) const {
  context.check_outputs(file);
  const auto read_data = [&](const io::Path& path) { return context.read(path, read_options_); };
  Study study = io::is_record(text) ? io::record_from_json(text, file).study
                                    : io::parse_study(text, read_data, file);
  study.replications = replications_.value_or(study.replications);
  study.seed = context.seed.value_or(study.seed);
  context.output.report.background.definitions = study.options;
  return study;
}

}  // namespace ridgelab::cli
