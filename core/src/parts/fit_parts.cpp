#include <algorithm>
#include <numeric>

#include "analysis/fit_report.h"
#include "analysis/shared.h"
#include "base/lists.h"
#include "estimate/validate.h"
#include "linalg/decompose.h"
#include "parts/batches.h"
#include "parts/sampled_rows.h"
#include "parts/terms.h"
#include "ridgelab/parallel.h"
#include "ridgelab/text.h"

namespace ridgelab {
namespace {

/// Rows that are elsewhere, of which each Newton step asks a summary.
class RemoteRows : public Tall {
 public:
  RemoteRows(Design design, const Matrix& root, const Preparation& how, const Run& run, Ask ask,
             PartRequest request)
      : Tall(std::move(design), root, how, run),
        root_(root),
        ask_(std::move(ask)),
        request_(std::move(request)) {}

  [[nodiscard]] double deviance(const Vector& coefficients) const override {
    if (!layout().linear()) return pass(coefficients, Vector()).statistics.deviance;
    return (root_.leftCols(coefficients.size()) * coefficients - root_.rightCols(1)).squaredNorm();
  }

  [[nodiscard]] Vector log_det_gradient(const Vector& at, const Matrix& whitening) const override {
    PartRequest request = request_at(PartRequest::Kind::log_det, at);
    request.query.map = whitening;
    return ask_(request).sums.at(0);
  }

 private:
  [[nodiscard]] PartRequest request_at(PartRequest::Kind kind, const Vector& at) const {
    PartRequest request = request_;
    request.kind = kind;
    request.planned_rows = 0;
    request.at = at;
    request.shape = layout().family.shape;
    return request;
  }

  [[nodiscard]] Summary pass(const Vector& at, const Vector& step) const override {
    PartRequest request = request_at(PartRequest::Kind::newton_step, at);
    request.step = step;
    PartAnswer answer = ask_(request);
    return {std::move(answer.roots.at(0)), answer.statistics};
  }

  Matrix root_;
  Ask ask_;
  PartRequest request_;
};

/// Asks for the triangular factor of all the rows. Where sums by level would lose too many digits,
/// it asks again for reflections, as `summarize` does with rows that are at hand.
PartAnswer summary_of(PartRequest& request, const Design& first, const Ask& ask, const Run& run) {
  PartAnswer whole = ask(request);
  if (whole.sums.empty()) return whole;
  if (auto root = accurate_cholesky(cross_products_of(first.blocks(), whole.sums[0], run), run)) {
    whole.roots.push_back(std::move(*root));
    return whole;
  }
  request.planned_rows = 0;
  return ask(request);
}

/// Nothing if the answer is in sums by level, and those would lose too many digits.
std::optional<CrossValidation> remote_folds(const PartAnswer& folds, const Design& first,
                                            const Sample& whole) {
  const Analysis& analysis = whole.analysis();
  Preparation how = whole.decomposer().preparation();
  how.training = true;
  CrossValidation result{.repeats = analysis.folds.repeats};
  const std::size_t count = folds.totals.size() / result.repeats;
  const bool by_level = !folds.sums.empty();
  const auto cross = [&](const Matrix& sums) {
    return cross_products_of(first.blocks(), sums, analysis.run);
  };
  for (std::size_t fold = 0; fold < folds.totals.size(); ++fold) {
    Totals totals;
    const Matrix& own = by_level ? folds.sums[fold] : folds.roots[fold];
    Matrix rest = Matrix::Zero(own.rows(), own.cols());
    for (std::size_t other = fold / count * count; other < (fold / count + 1) * count; ++other) {
      if (other == fold) continue;
      totals = totals + folds.totals[other];
      rest = by_level ? Matrix(rest + folds.sums[other]) : stacked_root(rest, folds.roots[other]);
    }
    std::optional<Matrix> root = by_level ? accurate_cholesky(cross(rest), analysis.run) : rest;
    if (!root) return std::nullopt;
    auto training =
        decompose_tall(whole.design().without_rows(totals), how, analysis.run, std::move(root));
    result.folds.push_back({std::make_unique<Sample>(std::move(training), analysis),
                            whole.design().without_rows(folds.totals[fold]),
                            by_level ? square_root(cross(own)) : own});
  }
  return result;
}

Fit fit_by_asking(const Frame& first_part, const Ask& ask, const Analysis& analysis,
                  const FitOptions& options) {
  const catalogue::Method method = validate(analysis, options);
  // A mistake in a formula is found before the first pass over the parts.
  const Filters compiled(method, analysis, method.tuned());
  SharedTerms terms = agree_on_terms(first_part, analysis, options, ask);
  PartRequest& request = terms.request;
  Dataset dataset = dataset_of(first_part, analysis, request);
  const Design& first = dataset.design();
  const auto layout = std::make_shared<const Layout>(first.layout());

  const PartAnswer whole =
      terms.summary ? std::move(*terms.summary) : summary_of(request, first, ask, analysis.run);
  dataset.stand_for(whole.missing, whole.totals.at(0).rows, terms.notes);
  const Preparation how{analysis.methods.scale != Scale::none,
                        request.with_survey ? steps_of(*layout, whole.survey) : Vector()};
  Sample sample(std::make_unique<RemoteRows>(Design(layout, whole.totals[0]), whole.roots[0], how,
                                             analysis.run, ask, request),
                analysis, method.base);
  request.shape = sample.layout().family.shape;
  request.starts = {0};
  std::partial_sum(whole.counts.begin(), whole.counts.end(), std::back_inserter(request.starts));

  const Splitter splitter = splitter_for(dataset, analysis);
  Resampling resampling;
  resampling.folds = [&] {
    check_folds(analysis.folds, whole.totals[0].rows);
    if (splitter.group && request.group_sizes.size() < 2)
      no_estimate("column '{}' has one value in these rows, so it cannot divide them",
                  splitter.group->name);
    PartRequest for_folds = request;
    for_folds.kind = PartRequest::Kind::folds;
    std::optional<CrossValidation> made = remote_folds(ask(for_folds), first, sample);
    for_folds.planned_rows = 0;
    if (!made) made = remote_folds(ask(for_folds), first, sample);
    made->description = splitter.describe(static_cast<int>(made->folds.size()) / made->repeats);
    return std::move(*made);
  };
  // Leaving out a group at a time has been ruled out, as needing all the rows.
  if (splitter.group) resampling.groups = resampling.unseeded = resampling.folds;
  request.unseeded = splitter.group && with_folds_for_criteria(method).value_or(method).is_tuned_by(
                                           catalogue::Tuning::groups);
  const RowPass rows = [&](const RowQuery& query) {
    if (auto found = whole.carried.answer(query, analysis.run)) return std::move(*found);
    PartRequest for_residuals = request;
    for_residuals.kind = PartRequest::Kind::residuals;
    for_residuals.query = query;
    return ask(for_residuals).residuals;
  };
  return report_fit(dataset, sample, method, options, std::move(resampling), rows);
}

/// Each part pays for a factor's contrasts, a square matrix over its levels. Parts are joined until
/// they have twice as many cells as that.
Index parts_in_a_batch(const Frame& first_part, const PartRequest& request) {
  Index contrasts = 0;
  for (const auto& [name, levels] : request.levels) {
    if (contains(request.predictors, name)) contrasts += std::ssize(levels) * std::ssize(levels);
  }
  constexpr Index few_cells = 1 << 16;
  return 2 * contrasts / std::max(first_part.rows * std::ssize(first_part.columns), few_cells);
}

}  // namespace

Fit fit(const Frame& first_part, const std::function<Packet(const Packet&)>& pass,
        const Analysis& analysis, const FitOptions& options) {
  const Ask ask = [&](PartRequest request) {
    request.remote = true;
    return answer_in(pass(to_packet(std::move(request))));
  };
  return fit_by_asking(first_part, ask, analysis, options);
}

Fit fit(const Parts& parts, const Analysis& analysis, const FitOptions& options) {
  if (parts.count < 1) refuse("the data has no rows");
  const Frame first_part = parts.read(0);
  Analysis alone = analysis;
  alone.run = {.threads = 1};
  SampledRows sampled;
  const Ask ask = [&](const PartRequest& request) {
    if (request.kind == PartRequest::Kind::residuals &&
        request.query.kind == RowQuery::Kind::sample)
      return PartAnswer{.residuals = sampled.inspect(analysis, request)};
    const bool summary = request.kind == PartRequest::Kind::summary;
    if (summary) sampled = {};
    const Parts batches = in_batches(parts, parts_in_a_batch(first_part, request));
    std::vector<std::pair<Frame, PartAnswer>> latest(worker_count(analysis.run, batches.count));
    std::optional<PartAnswer> all;
    parallel_reduce(
        analysis.run, batches.count,
        [&](Index index, int worker) {
          with_part(batches, index, [&](const Frame& part) {
            latest[worker] = {part, answer_of(part, index, alone, request)};
          });
        },
        [&](int worker) {
          auto [part, answer] = std::move(latest[worker]);
          if (summary) sampled.add(part, answer.usable_rows);
          if (all) return all->merge(answer);
          all = std::move(answer);
        });
    return std::move(all).value();
  };
  return fit_by_asking(first_part, ask, analysis, options);
}

}  // namespace ridgelab
