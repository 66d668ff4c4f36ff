#include "ridgelab/compare.h"

#include "cli/commands/analysis.h"
#include "cli/options.h"
#include "cli/read/table/known.h"

namespace ridgelab::cli {
namespace {

/// Reads a test file so that its categories are those of the training data: a column of text there
/// is text here, and a level that is typed in another case is the same level.
Frame read_test_data(const std::string& file, ReadOptions options, const Frame& training,
                     Context& context) {
  for (const Column& column : training.columns) {
    if (column.kind == Column::Kind::text) options.text.push_back(column.name);
  }
  Frame test = context.read(file, options);
  for (Column& column : test.columns) {
    const Column* trained = training.find(column.name);
    if (trained == nullptr) continue;
    const KnownLevels known(trained->levels);
    for (std::string& level : column.levels) level = known.level_of(level).value_or(level);
  }
  return test;
}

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
    options.test_data = read_test_data(test, given.read_options, data, context);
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
