#include <algorithm>
#include <numeric>

#include "analysis/fit_report.h"
#include "analysis/shared.h"
#include "base/text.h"
#include "parts/messages.h"
#include "ridgelab/parallel.h"

namespace ridgelab {
namespace {

using Ask = std::function<PartAnswer(const PartRequest&)>;

/// Rows that are elsewhere, of which each Newton step asks a summary.
class Distant : public Tall {
 public:
  Distant(Design design, const Matrix& root, const Analysis& analysis, Ask ask, PartRequest request)
      : Tall(std::move(design), root, scales_to_unit(analysis), analysis.run),
        root_(root),
        ask_(std::move(ask)),
        request_(std::move(request)) {}

  [[nodiscard]] double deviance(const Vector& coefficients) const override {
    if (!layout().linear()) return pass(coefficients, Vector()).evidence.deviance;
    return (root_.leftCols(coefficients.size()) * coefficients - root_.rightCols(1)).squaredNorm();
  }

 private:
  [[nodiscard]] Summary pass(const Vector& at, const Vector& step) const override {
    PartRequest request = request_;
    request.kind = PartRequest::Kind::newton_step;
    request.at = at;
    request.step = step;
    PartAnswer answer = ask_(request);
    return {std::move(answer.roots.at(0)), answer.evidence};
  }

  Matrix root_;
  Ask ask_;
  PartRequest request_;
};

/// The predictors, as the first part shows them, and all the levels of those that have any.
PartRequest agree_on_terms(const Variables& variables, const Analysis& analysis, const Ask& ask) {
  PartRequest request{.kind = PartRequest::Kind::levels};
  for (const Variables::Predictor& predictor : variables.predictors) {
    request.predictors.push_back(predictor.column.name);
    if (predictor.column.has_levels()) request.levels[predictor.column.name];
  }
  if (variables.response->has_levels() || !analysis.roles.event.empty())
    request.levels[variables.response->name];
  if (!request.levels.empty()) {
    for (const auto& [name, keys] : ask(request).levels) {
      std::vector<std::pair<double, std::string>> order;
      for (const auto& [label, key] : keys) order.emplace_back(key, label);
      std::sort(order.begin(), order.end());
      for (auto& [key, label] : order) request.levels[name].push_back(std::move(label));
    }
  }
  request.kind = PartRequest::Kind::summary;
  return request;
}

CrossValidation distant_folds(const PartAnswer& folds, const std::shared_ptr<const Layout>& layout,
                              const Analysis& analysis) {
  CrossValidation result{.repeats = analysis.folds.repeats};
  const std::size_t count = folds.roots.size() / result.repeats;
  for (std::size_t fold = 0; fold < folds.roots.size(); ++fold) {
    Totals totals;
    Matrix root = Matrix::Zero(layout->size() + 1, layout->size() + 1);
    for (std::size_t other = fold / count * count; other < (fold / count + 1) * count; ++other) {
      if (other == fold) continue;
      totals.add(folds.totals[other]);
      root = merged_roots(root, folds.roots[other]);
    }
    auto training =
        decompose_tall({layout, totals}, scales_to_unit(analysis), analysis.run, std::move(root));
    result.folds.push_back({std::make_unique<Sample>(std::move(training), analysis),
                            {layout, folds.totals[fold]},
                            folds.roots[fold]});
  }
  return result;
}

}  // namespace

std::string needs_all_rows(const Frame& first_part, const Analysis& analysis,
                           const FitOptions& options) {
  require_response(analysis);
  std::vector<Note> unused;
  const Variables variables = assign_roles(first_part, analysis, unused);
  if (variables.time)
    return fmt::format("the rows are ordered in time by '{}'", variables.time->name);
  if (options.residuals) return "residuals are asked for";
  std::vector<std::string> terms = analysis.roles.predictors;
  terms.insert(terms.end(), analysis.roles.unpenalized.begin(), analysis.roles.unpenalized.end());
  terms.insert(terms.end(),
               {analysis.roles.response, analysis.roles.offset, analysis.roles.weights});
  for (const std::string& term : terms) {
    if (looks_back(first_part, term)) return fmt::format("{} uses earlier rows", term);
  }
  for (const catalogue::Parameter& parameter :
       catalogue::parse_method(options.method, analysis.methods).parameters) {
    if (parameter.tuning == catalogue::Tuning::loocv)
      return "leave-one-out visits each row for each candidate";
    const bool plain_folds = analysis.family == Family::gaussian && !variables.group &&
                             !variables.fold && !analysis.roles.frequency_weights;
    if (parameter.tuning && !plain_folds)
      return "only a linear model's random folds can be summarised";
  }
  return "";
}

Fit fit(const Frame& first_part, const std::function<Packet(const Packet&)>& pass,
        const Analysis& analysis, const FitOptions& options) {
  if (const std::string reason = needs_all_rows(first_part, analysis, options); !reason.empty()) {
    refuse("this fit needs all the rows in memory: {}", reason);
  }
  const Ask ask = [&](const PartRequest& request) { return answer_in(pass(to_packet(request))); };
  std::vector<Note> left_out;
  PartRequest request = agree_on_terms(assign_roles(first_part, analysis, left_out), analysis, ask);
  Dataset dataset = dataset_of(first_part, analysis, request);
  const auto layout = std::make_shared<const Layout>(dataset.design().layout());
  request.shift.assign(layout->shift.begin(), layout->shift.begin() + layout->size() + 1);

  const PartAnswer whole = ask(request);
  dataset.stand_for(whole.missing, whole.totals.at(0).rows, left_out);
  Sample sample(std::make_unique<Distant>(Design(layout, whole.totals[0]), whole.roots[0], analysis,
                                          ask, request),
                analysis);
  const auto folds = [&] {
    check_folds(analysis.folds, whole.totals[0].rows);
    request.kind = PartRequest::Kind::folds;
    request.starts = {0};
    std::partial_sum(whole.counts.begin(), whole.counts.end(), std::back_inserter(request.starts));
    return distant_folds(ask(request), layout, analysis);
  };
  return report_fit(dataset, sample, catalogue::parse_method(options.method, analysis.methods),
                    options, folds);
}

Fit fit(const Parts& parts, const Analysis& analysis, const FitOptions& options) {
  Analysis alone = analysis;
  alone.run = {.threads = 1};
  const auto pass = [&](const Packet& request) {
    std::vector<Packet> latest(worker_count(analysis.run, parts.count));
    std::optional<Packet> all;
    parallel_reduce(
        analysis.run, parts.count,
        [&](Index index, int worker) {
          with_part(parts, index, [&](const Frame& part) {
            latest[worker] = summarize_part(part, index, alone, request);
          });
        },
        [&](int worker) { all = all ? merge_summaries(*all, latest[worker]) : latest[worker]; });
    return all.value();
  };
  if (parts.count < 1) refuse("the data has no rows");
  return fit(parts.read(0), pass, analysis, options);
}

}  // namespace ridgelab
