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
  Roles& roles = analysis_.roles;
  const auto column = [&](const char* name, std::string& target, const char* help) {
    return app.add_option(name, target, help)->type_name("NAME");
  };
  const auto columns = [&](const char* name, std::vector<std::string>& target, const char* help) {
    add_list(app, name, target, help)->type_name("A,B,...");
  };
  app.add_option("DATA", file_, "A CSV, Excel, SPSS, Stata or SAS file; - for standard input")
      ->type_name("")
      ->required();
  app.option_defaults()->group("The model");
  auto* response = column("-y,--response", roles.response, "The response: a column or a formula");
  columns("-x,--predictors", roles.predictors, "Columns or formulas (default: all with no role)");
  columns("--drop", roles.drop, "Columns to leave out");
  columns("--factor", roles.factors, "Columns to treat as categories");
  columns("--unpenalized", roles.unpenalized, "Predictors that are not shrunk");
  add_choice<Family>(app, "--family", analysis_.family,
                     "The response's family (default: gaussian)");
  column("--event", roles.event, "The event's label in a binary response")->type_name("LABEL");
  app.add_flag_callback(
      "--no-intercept", [&roles] { roles.intercept = false; }, "Fit through the origin");
  auto* weights = column("--weights", roles.weights, "A column of precision weights");
  app.add_flag("--frequency-weights", roles.frequency_weights, "The weights count repeated rows")
      ->needs(weights);
  column("--offset", roles.offset, "A column or formula added on the link scale");
  column("--time", roles.time,
         "The column that orders the rows, or none (default: a date or year)");
  column("--group", roles.group, "The column of clusters or units, or none (default: a panel's)");
  add_choice<Vcov>(app, "--vcov", analysis_.vcov,
                   "How standard errors are computed (default: chosen from the data)");
  add_read_options(app, read_options_);
  return response;
}

void AnalysisCommand::declare_methods(CLI::App& app) {
  MethodOptions& methods = analysis_.methods;
  app.option_defaults()->group("Methods");
  add_choice<Scale>(
      app, "--scale", methods.scale,
      "How predictors are scaled (default: mixed for a tuned k, else the rule's own)");
  app.add_flag("--scale-y", methods.scale_y, "Scale the response too");
  add_list(app, "--rule", rules_, "Define a rule for k, d or r")->type_name("NAME=FORMULA");
  add_list(app, "--estimator", estimators_, "Define an estimator by its filter")
      ->type_name("'NAME(k)=FORMULA'");
  add_list(app, "--restrict", analysis_.restrictions, "A linear restriction, such as 'a + b = 1'")
      ->type_name("EQUATION");
  app.add_option("--sigma2", analysis_.sigma2, "A known error variance or dispersion")
      ->type_name("NUMBER");
  add_choice<Variance>(app, "--s2", methods.s2, "What s2 means to the rules of a GLM");
  add_choice<Divisor>(app, "--s2-divisor", methods.s2_divisor, "The divisor of that s2");

  Folds& folds = analysis_.folds;
  app.option_defaults()->group("Cross-validation");
  add_whole(app, "--folds", folds.count, "How many folds (default: 10)");
  add_whole(app, "--repeats", folds.repeats, "How often to draw them (default: 1)");
  app.add_option("--fold-column", folds.given, "A column that gives each row's fold")
      ->type_name("NAME");
}

Result AnalysisCommand::run(Context& context) {
  analysis_.methods.rules = definitions(rules_, "--rule");
  analysis_.methods.estimators = definitions(estimators_, "--estimator");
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
