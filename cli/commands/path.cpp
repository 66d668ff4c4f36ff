#include "cli/commands/analysis.h"
#include "ridgelab/fit.h"

namespace ridgelab::cli {
namespace {

Result run_path(CLI::App& app, Context& context) {
  PathOptions options;
  DataArguments given;
  io::options_of(options, Flags{app});
  app.get_option("--values")->delimiter(',')->allow_extra_args(false)->excludes("--points");
  given.declare_with_methods(app);
  context.parse();

  const Frame data = given.read(context);
  return path(data, given.analysis_of(data), options);
}

}  // namespace

const Command kPath{"path",
                    "Coefficients, VIFs and criteria over a range of k, d or r",
                    {"hald.csv -y y", "hald.csv -y y -m liu --values 0,0.5,1",
                     "longley.csv -y employed --table standardized -o trace.csv"},
                    run_path};

}  // namespace ridgelab::cli
