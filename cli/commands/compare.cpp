#include "ridgelab/compare.h"

#include "cli/commands/analysis.h"
#include "cli/options.h"

namespace ridgelab::cli {
namespace {

Result run_compare(CLI::App& app, Context& context) {
  CompareOptions options;
  std::string test;
  DataArguments given;
  io::options_of(options, Flags{app});
  app.add_option("--test", test, "Or on a share of the rows (default: 0.2), or on a file")
      ->type_name("SHARE|FILE")
      ->excludes("--test-last");
  given.declare_with_methods(app);
  context.parse();

  const Frame data = given.read(context);
  options.methods = split_lists(options.methods);
  if (double share = 0; CLI::detail::lexical_cast(test, share)) {
    options.test_share = share;
  } else if (!test.empty()) {
    options.test_data = context.read(test, given.read_options);
  }
  return compare(data, given.analysis_of(data), options);
}

}  // namespace

const Command kCompare{
    "compare",
    "Several methods side by side, with held-out error",
    {"longley.csv -y employed", "hald.csv -y y -m ols -m 'ridge(k=hkb)' --test 0",
     "longley.csv -y employed -m 'ridge(k=*)' --test-last 3"},
    run_compare};

}  // namespace ridgelab::cli
