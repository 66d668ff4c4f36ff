#include "cli/commands/analysis.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/lists.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

/// In R and its like, "a + b" is two predictors, and "a * b" is three.
std::vector<Note> notes_on_operators(const std::vector<std::string>& predictors,
                                     const Frame& data) {
  const auto is_column = [&](const std::string& name) { return data.find(name) != nullptr; };
  const std::vector<std::string> items = split_lists(predictors, data);
  if (items.size() != 1 || is_column(items[0])) return {};
  if (const std::vector<std::string> terms = split_outside(items[0], '+');
      terms.size() > 1 && std::ranges::any_of(terms, is_column)) {
    return {{"sum_of_columns",
             fmt::format("'{}' is one predictor, the sum. For one of each, write -x '{}'.",
                         items[0], fmt::join(terms, ","))}};
  }
  const std::vector<std::string> factors = split_outside(items[0], '*');
  const auto is_constant = [](const std::string& text) { return formula::words_in(text).empty(); };
  if (factors.size() == 1 || std::ranges::none_of(factors, is_column) ||
      std::ranges::any_of(factors, is_constant))
    return {};
  return {{"product_of_columns",
           fmt::format(
               "'{0}' is one predictor, the product. For the main effects too, write -x '{1},{0}'.",
               items[0], fmt::join(factors, ","))}};
}

}  // namespace

CLI::Option* AnalysisCommand::declare_data(CLI::App& app) {
  app.add_option("DATA", file_, "A CSV, Excel, SPSS, Stata or SAS file; - for standard input")
      ->type_name("")
      ->required();
  app.option_defaults()->group("The model");
  io::model_options(analysis_, Flags{app});
  app.get_option("--frequency-weights")->needs("--weights");
  add_read_options(app, read_options_);
  return app.get_option("--response");
}

void AnalysisCommand::declare_methods(CLI::App& app) {
  app.option_defaults()->group("Methods");
  io::method_options(analysis_, Flags{app});
  app.option_defaults()->group("Cross-validation");
  io::options_of(analysis_.folds, Flags{app});
}

Result AnalysisCommand::run(Context& context) {
  context.output.report.background.definitions = analysis_.methods;
  analysis_.seed = context.seed.value_or(analysis_.seed);
  analysis_.run = context.run();
  read_options_.mixed = split_lists(analysis_.roles.factors);
  Input input = context.open(file_, read_options_);
  if (Chunks* chunks = input.worth_streaming()) {
    if (std::optional<Result> result = analyse_chunks(*chunks, context)) {
      context.note(chunks->notes());
      context.note(notes_on_operators(analysis_.roles.predictors, chunks->chunk(0)));
      return std::move(*result);
    }
  }
  const Frame data = context.read(std::move(input));
  context.note(notes_on_operators(analysis_.roles.predictors, data));
  return analyse(data, analysis_of(data), context);
}

Analysis AnalysisCommand::analysis_of(const Frame& data) const {
  Analysis analysis = analysis_;
  Roles& roles = analysis.roles;
  if (split_outside(roles.response, '~').size() > 1 && data.find(roles.response) == nullptr) {
    refuse("-y takes the response alone; R's 'y ~ a + b' is written -y y -x a,b");
  }
  for (auto* list : {&roles.predictors, &roles.drop, &roles.factors, &roles.unpenalized}) {
    *list = split_lists(*list, data);
  }
  return analysis;
}

}  // namespace ridgelab::cli
