#include "cli/reproduce/reproduce.h"

#include "cli/command.h"

namespace ridgelab::cli {
namespace {

class ReproduceCommand : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"reproduce",
            "Rerun a source paper beside its printed figures",
            {"obadina-2021", "mohamad-2025 --table table_7", "alabi-2025 --replications 200"}};
  }

  void declare(CLI::App& app, Context& /*context*/) override {
    app.add_option("PAPER", paper_, CLI::detail::join(Spelling<Paper>::names, ", "))
        ->type_name("")
        ->required();
    add_whole(app, "--replications", options_.replications,
              "For each cell, in place of the papers' 1,000");
    add_list(app, "--data", files_,
             "The breast cancer or Botswana data of mohamad-2025; repeatable")
        ->type_name("FILE");
    add_read_options(app, read_options_);
  }

  Result run(Context& context) override {
    const auto paper = from_name<Paper>(paper_);
    for (const std::string& file : files_)
      options_.data.push_back(context.read(file, read_options_));
    options_.seed = context.seed;
    options_.run = context.run();
    return reproduce(paper, options_);
  }

 private:
  std::string paper_;
  std::vector<std::string> files_;
  ReadOptions read_options_;
  ReproduceOptions options_;
};

}  // namespace

std::unique_ptr<Command> reproduce_command() { return std::make_unique<ReproduceCommand>(); }

}  // namespace ridgelab::cli
