#include "io/arguments.h"

#include "io/method_keys.h"
#include "io/study/record.h"
#include "io/study/study_file.h"

template <>
struct ridgelab::Spelling<ridgelab::DiagnoseOptions::Depth> {
  static constexpr auto what = "depth";
  static constexpr std::array names{"vif", "standard", "all"};
};

namespace ridgelab::io {
namespace {

void read_arguments(Keys& keys, Analysis& analysis) {
  Roles& roles = analysis.roles;
  keys.read("response", roles.response);
  keys.read("predictors", roles.predictors);
  keys.read("drop", roles.drop);
  keys.read("factors", roles.factors);
  keys.read("unpenalized", roles.unpenalized);
  keys.read("weights", roles.weights);
  keys.read("frequency_weights", roles.frequency_weights);
  keys.read("offset", roles.offset);
  keys.read("time", roles.time);
  keys.read("group", roles.group);
  keys.read("event", roles.event);
  keys.read("fractional_counts", roles.fractional_counts);
  keys.read("intercept", roles.intercept);
  keys.read("family", analysis.family);
  keys.read("scale", analysis.methods.scale);
  read_method_keys(keys, analysis.methods);
  keys.read("folds", analysis.folds.count);
  keys.read("repeats", analysis.folds.repeats);
  keys.read("fold_column", analysis.folds.given);
  keys.read("vcov", analysis.vcov);
  keys.read("sigma2", analysis.sigma2);
  keys.read("restrictions", analysis.restrictions);
  keys.read("seed", analysis.seed);
  keys.read("threads", analysis.run.threads);
}

void read_arguments(Keys& keys, FitOptions& options) {
  keys.read("method", options.method);
  keys.read("intervals", options.intervals);
  keys.read("level", options.level);
  keys.read("residuals", options.residuals);
  keys.read("covariance", options.covariance);
  keys.read("ratios", options.ratios);
}

void read_arguments(Keys& keys, PathOptions& options) {
  keys.read("method", options.method);
  keys.read("values", options.values);
  keys.read("points", options.points);
}

void read_arguments(Keys& keys, CompareOptions& options) {
  keys.read("methods", options.methods);
  keys.read("test_share", options.test_share);
  keys.read("test_last", options.test_last);
}

void read_arguments(Keys& keys, DiagnoseOptions& options) {
  keys.read("depth", options.depth);
  keys.read("term_of", options.term_of);
}

void read_arguments(Keys& keys, PredictOptions& options) {
  keys.read("interval", options.interval);
  keys.read("level", options.level);
  keys.read("link", options.link);
  keys.read("weights", options.weights);
  keys.read("new_levels", options.new_levels);
  keys.read("keep", options.keep);
  keys.read("threads", options.run.threads);
}

void read_arguments(Keys& keys, DeriveOptions& options) {
  keys.read("construction", options.construction);
  keys.read("threads", options.run.threads);
}

void read_arguments(Keys& keys, StudyRun& options) {
  if (const auto save = keys.find("save")) options.file = save->as<std::string>();
  if (const auto shard = keys.find("shard")) options.shard = parse_shard(shard->as<std::string>());
  keys.read("threads", options.run.threads);
}

template <class Options>
void read_arguments(Keys& keys, Request<Options>& request) {
  // What other packages call the penalty.
  for (const char* key : {"k", "lambda", "alpha"}) {
    if (!keys.has(key)) continue;
    throw InputError(std::string("there is no argument '") + key +
                     "'; a penalty goes in the method, as in \"ridge(k=0.1)\"");
  }
  read_arguments(keys, request.options);
  read_arguments(keys, request.analysis);
}

template <class Target>
Target from_arguments(std::string_view arguments) {
  Keys keys(Entry::from_json(arguments, ""));
  Target target;
  read_arguments(keys, target);
  keys.refuse_others("argument");
  return target;
}

}  // namespace

Request<FitOptions> fit_request(std::string_view arguments) {
  return from_arguments<Request<FitOptions>>(arguments);
}

Request<PathOptions> path_request(std::string_view arguments) {
  return from_arguments<Request<PathOptions>>(arguments);
}

Request<CompareOptions> compare_request(std::string_view arguments) {
  return from_arguments<Request<CompareOptions>>(arguments);
}

Request<DiagnoseOptions> diagnose_request(std::string_view arguments) {
  return from_arguments<Request<DiagnoseOptions>>(arguments);
}

PredictOptions predict_options(std::string_view arguments) {
  return from_arguments<PredictOptions>(arguments);
}

DeriveOptions derive_options(std::string_view arguments) {
  return from_arguments<DeriveOptions>(arguments);
}

StudyRun study_run(std::string_view arguments) { return from_arguments<StudyRun>(arguments); }

Study study_request(std::string_view text, const Path& file, std::string_view arguments) {
  const std::string content = file.empty() ? std::string(text) : read_file(file);
  Entry table = parse_document(content, file);
  if (is_record(content)) table = Keys(table).at("study");
  Study study = read_study(table);

  Keys keys(Entry::from_json(arguments, ""));
  const auto default_seed = keys.find("default_seed");
  if (default_seed && !table.members().contains("seed")) default_seed->read(study.seed);
  keys.read("seed", study.seed);
  keys.read("replications", study.replications);
  keys.refuse_others("argument");
  return study;
}

}  // namespace ridgelab::io
