#include "ridgelab/diagnose.h"

#include "cli/commands/analysis.h"

namespace ridgelab::cli {
namespace {

class DiagnoseCommand : public AnalysisCommand {
 public:
  [[nodiscard]] Help help() const override {
    return {"diagnose",
            "What is collinear, and how badly",
            {"longley.csv -y employed", "hald.csv -x x1,x2,x4 --all"}};
  }

  void declare(CLI::App& app, Context& /*context*/) override {
    using Depth = DiagnoseOptions::Depth;
    auto* all = app.add_flag_callback(
        "--all", [this] { options_.depth = Depth::all; },
        "Add the rest of the literature's measures");
    app.add_flag_callback(
           "--brief", [this] { options_.depth = Depth::vif; }, "Only VIFs and condition indices")
        ->excludes(all);
    declare_data(app);
  }

 private:
  Result analyse(const Frame& data, const Analysis& analysis, Context& /*context*/) override {
    return diagnose(data, analysis, options_);
  }

  DiagnoseOptions options_;
};

}  // namespace

std::unique_ptr<Command> diagnose_command() { return std::make_unique<DiagnoseCommand>(); }

}  // namespace ridgelab::cli
