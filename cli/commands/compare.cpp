#include "ridgelab/compare.h"

#include "cli/commands/analysis.h"
#include "cli/lists.h"

namespace ridgelab::cli {
namespace {

class CompareCommand : public AnalysisCommand {
 public:
  [[nodiscard]] Help help() const override {
    return {"compare",
            "Several methods side by side, with held-out error",
            {"longley.csv -y employed", "hald.csv -y y -m ols -m 'ridge(k=hkb)' --test 0",
             "longley.csv -y employed -m 'ridge(k=*)' --test-last 3"}};
  }

  void declare(CLI::App& app, Context& /*context*/) override {
    io::options_of(options_, Flags{app});
    app.add_option("--test", test_, "Or on a share of the rows (default: 0.2), or on a file")
        ->type_name("SHARE|FILE")
        ->excludes("--test-last");
    declare_data(app)->required();
    declare_methods(app);
  }

 private:
  Result analyse(const Frame& data, const Analysis& analysis, Context& context) override {
    options_.methods = split_lists(options_.methods);
    if (double share = 0; CLI::detail::lexical_cast(test_, share)) {
      options_.test_share = share;
    } else if (!test_.empty()) {
      options_.test_data = context.read(test_, read_options());
    }
    return compare(data, analysis, options_);
  }

  CompareOptions options_;
  std::string test_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace ridgelab::cli
