#include "cli/commands/analysis.h"
#include "ridgelab/fit.h"

namespace ridgelab::cli {
namespace {

class PathCommand : public AnalysisCommand {
 public:
  [[nodiscard]] Help help() const override {
    return {"path",
            "Coefficients, VIFs and criteria over a range of k, d or r",
            {"hald.csv -y y", "hald.csv -y y -m liu --values 0,0.5,1",
             "longley.csv -y employed --table standardized -o trace.csv"}};
  }

  void declare(CLI::App& app, Context& /*context*/) override {
    io::options_of(options_, Flags{app});
    app.get_option("--values")->delimiter(',')->allow_extra_args(false)->excludes("--points");
    declare_data(app)->required();
    declare_methods(app);
  }

 private:
  Result analyse(const Frame& data, const Analysis& analysis, Context& /*context*/) override {
    return path(data, analysis, options_);
  }

  PathOptions options_;
};

}  // namespace

std::unique_ptr<Command> path_command() { return std::make_unique<PathCommand>(); }

}  // namespace ridgelab::cli
