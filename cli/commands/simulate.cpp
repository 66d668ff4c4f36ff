#include "cli/commands/study.h"
#include "io/host.h"
#include "io/study/record.h"
#include "io/study/run_study.h"

namespace ridgelab::cli {
namespace {

/// A cell, and a replication in it.
using Draw = std::pair<std::int64_t, std::int64_t>;

class SimulateCommand : public StudyCommand {
 public:
  [[nodiscard]] Help help() const override {
    return {"simulate",
            "Run a Monte Carlo study, or show a saved one",
            {"study.toml", "study.toml --save result.json", "result.json -o tables.tex",
             "study.toml --shard 1/2 --save part1.json", "study.toml --shard 2/2 --save part2.json",
             "--merge part*.json --save merged.json", "study.toml --draw 3,17 -o data.csv"}};
  }

  void declare(CLI::App& app, Context& context) override {
    app.add_option("FILE", files_, "A study file, or a result file to show or resume")
        ->type_name("")
        ->required();
    auto* save =
        add_destination(app, "--save", context.save, "Keep the result, and checkpoints, as JSON");
    auto* shard =
        app.add_option("--shard", shard_, "Run part I of N")->type_name("I/N")->needs(save);
    auto* merge =
        app.add_flag("--merge", merge_, "Join the result files of all the shards")->excludes(shard);
    app.add_option_function<Draw>(
           "--draw", [this](const Draw& draw) { draw_ = draw; },
           "Write out the data of one replication, as CSV")
        ->type_name("CELL,REPLICATION")
        ->delimiter(',')
        ->transform(whole_number())
        ->excludes(save, merge);
    declare_study(app);
  }

  Result run(Context& context) override {
    if (merge_) return merge(context);
    if (files_.size() > 1) throw InputError("give one study, or join result files with --merge");
    const std::string& file = files_.front();
    const std::string text = io::read_file(file);
    if (draw_) {
      context.output.usual = io::Format::csv;
      return io::replication_result(load_study(text, file, context), draw_->first, draw_->second);
    }
    if (io::is_record(text)) return reopen(io::record_from_json(text, file), context);
    study_ = load_study(text, file, context);
    return start(*study_, context.save, io::parse_shard(shard_), context);
  }

  void shown() override {
    if (study_) io::discard_checkpoint(*study_);
  }

 private:
  static Result start(const Study& study, const std::string& file, Shard shard, Context& context) {
    stop_gently_on_signals();
    return io::run_study(study, {.file = file,
                                 .keep_checkpoint = true,
                                 .shard = shard,
                                 .run = context.run(),
                                 .notify = print_note});
  }

  void check_result_files(const Context& context) const {
    if (changes_study(context) || shard_ != "1/1") {
      throw InputError("--seed, --replications and --shard need a study file, not a result file");
    }
    for (const std::string& file : files_) context.check_outputs(file);
  }

  Result merge(Context& context) const {
    check_result_files(context);
    if (!context.output.report.page.empty()) {
      // For the study's own rules, which the report spells out.
      load_study(io::read_file(files_.front()), files_.front(), context);
    }
    return io::merge_results({files_.begin(), files_.end()}, context.save);
  }

  Result reopen(const io::Record& record, Context& context) const {
    if (record.finished) return merge(context);
    check_result_files(context);
    if (!context.save.empty())
      throw InputError("a resumed run stays in its file; leave out --save");
    context.output.report.background.definitions = record.study.options;
    return start(record.study, files_.front(), record.shard, context);
  }

  std::vector<std::string> files_;
  std::string shard_ = "1/1";
  bool merge_ = false;
  std::optional<Draw> draw_;
  std::optional<Study> study_;
};

}  // namespace

std::unique_ptr<Command> simulate_command() { return std::make_unique<SimulateCommand>(); }

}  // namespace ridgelab::cli
