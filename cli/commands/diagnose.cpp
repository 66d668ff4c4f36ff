#include "ridgelab/diagnose.h"

#include "cli/commands/analysis.h"

namespace ridgelab::cli {
namespace {

Result run_diagnose(CLI::App& app, Context& context) {
  using Depth = DiagnoseOptions::Depth;
  DiagnoseOptions options;
  DataArguments given;
  const auto add_depth = [&](const char* flag, Depth depth, const char* help) {
    return app.add_flag_callback(
        flag, [&options, depth] { options.depth = depth; }, help);
  };
  add_depth("--all", Depth::all, "Add the rest of the literature's measures");
  add_depth("--brief", Depth::vif, "Only VIFs and condition indices")->excludes("--all");
  io::options_of(options, Flags{app});
  given.declare(app);
  context.parse();

  const Frame data = given.read(context);
  return diagnose(data, given.analysis_of(data), options);
}

}  // namespace

const Command kDiagnose{"diagnose",
                        "What is collinear, and how badly",
                        {"longley.csv -y employed", "hald.csv -x x1,x2,x4 --all"},
                        run_diagnose};

}  // namespace ridgelab::cli
