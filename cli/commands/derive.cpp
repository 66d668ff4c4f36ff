#include "ridgelab/derive.h"

#include "cli/commands/study.h"
#include "io/files.h"

namespace ridgelab::cli {
namespace {

class DeriveCommand : public StudyCommand {
 public:
  [[nodiscard]] Help help() const override {
    return {"derive",
            "Build a new rule for k from the rules of a study",
            {"study.toml", "study.toml --construction regression"}};
  }

  void declare(CLI::App& app, Context& /*context*/) override {
    app.add_option("STUDY", file_, "A study file")->type_name("")->required();
    io::options_of(options_, Flags{app});
    declare_study(app);
  }

  Result run(Context& context) override {
    options_.run = context.run();
    return derive(load_study(io::read_file(file_), file_, context), options_);
  }

 private:
  std::string file_;
  DeriveOptions options_;
};

}  // namespace

std::unique_ptr<Command> derive_command() { return std::make_unique<DeriveCommand>(); }

}  // namespace ridgelab::cli
