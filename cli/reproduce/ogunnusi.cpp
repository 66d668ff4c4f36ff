#include <fmt/format.h>

#include "cli/reproduce/reproduction.h"
#include "ridgelab/compare.h"
#include "ridgelab/diagnose.h"
#include "ridgelab/fit.h"

namespace ridgelab::cli::papers {
namespace {

constexpr double severe_vif = 10;
constexpr double significance = 0.05;
constexpr auto tuned_ridge = "ridge(k=cv)";

/// The paper's steps, on one data set after another.
struct Workflow {
  Reproduction& work;
  Table descriptives{"variables", "Descriptive statistics"};
  Table slopes{"slopes", "VIFs and slopes, on all the rows"};
  Table errors{"errors", "RMSEP, with ridge tuned on the training rows"};

  void run(const std::string& name, const std::string& file, Roles roles) {
    const Frame data = example_data(file);
    Analysis analysis = work.analysis(std::move(roles));
    analysis.methods.scale = Scale::sd_pop;
    const Result diagnosis = diagnose(data, analysis);
    for (const Row& row : rows_with(diagnosis.table("descriptives"))) {
      descriptives.add({{"data", name}});
      descriptives.extend(row.fields({"variable", "mean", "sd", "skewness", "kurtosis"}));
    }
    add_slopes(name, data, analysis, diagnosis.table("terms"));
    add_errors(name, compare(data, analysis, {.methods = {"ols", tuned_ridge}}));
    // What the paper's workflow misses by ignoring time.
    analysis.roles.time.clear();
    work.keep_notes(name + ", in time order", fit(data, analysis, {.method = "ols"}).result);
  }

  void add_slopes(const std::string& name, const Frame& data, const Analysis& analysis,
                  const Table& terms) {
    const Result ols = fit(data, analysis, {.method = "ols"}).result;
    const Result ridge = fit(data, analysis, {.method = tuned_ridge}).result;
    Score severe;
    Score significant;
    for (const Row& term : rows_with(terms)) {
      const std::vector<Field> key = term.fields({"term"});
      const Row unbiased = rows_with(ols.table("coefficients"), key).at(0);
      slopes.add({{"data", name},
                  key.front(),
                  {"vif", term.number("vif")},
                  {"ols", unbiased.number("estimate")},
                  Field("p_value", unbiased.number("p_value")).as(Series::Role::p_value),
                  {"ridge", rows_with(ridge.table("coefficients"), key).at(0).number("estimate")}});
      severe.count(term.number("vif") >= severe_vif);
      significant.count(unbiased.number("p_value") < significance);
    }
    work.score(fmt::format("{}: VIFs of {} or more", name, severe_vif), severe);
    work.score(fmt::format("{}: slopes with p < {}", name, significance), significant);
  }

  void add_errors(const std::string& name, const Result& comparison) {
    const std::vector<Row> rows = rows_with(comparison.table("methods"));
    for (const Row& row : rows) {
      errors.add({{"data", name}});
      errors.extend(
          row.fields({"method", "k", "train_rmse", "cv_rmse", "test_rmse", "test_gap_se"}));
    }
    Score better;
    for (const char* error : {"cv_rmse", "test_rmse"}) {
      better.count(rows[1].number(error) < rows[0].number(error));
    }
    work.score(name + ": ridge predicts better (CV, test)", better);
    work.say(fmt::format(
        "{}: on only {} test rows, the RMSEP of ridge is {:.3g} and that of least squares {:.3g}. "
        "{}",
        name, comparison.fact("n_test"), rows[1].number("test_rmse"), rows[0].number("test_rmse"),
        comparison.verdict.front()));
  }
};

}  // namespace

void reproduce_ogunnusi(Reproduction& work) {
  work.say(
      "The paper's Nigerian series was not available to us, so none of its figures is reproduced. "
      "This runs its workflow on Longley's and the Philippine data, and asks whether its findings "
      "hold there.");
  Table printed = work.printed("vifs.csv");
  printed.name = "printed";
  printed.title = "The paper's VIFs for Nigeria, as printed and not recomputed";
  work.add(std::move(printed));
  Workflow workflow{work};
  workflow.run("Longley", "longley.csv", {.response = "employed"});
  workflow.run("Philippines", "philippines.csv", {.response = "unemployment", .drop = {"year"}});
  for (const Table& table : {workflow.descriptives, workflow.slopes, workflow.errors})
    work.add(table);
}

}  // namespace ridgelab::cli::papers
