#include <algorithm>

#include "analysis/fit_report.h"
#include "analysis/shared.h"
#include "base/lists.h"
#include "estimate/validate.h"
#include "linalg/decompose.h"
#include "parts/batches.h"
#include "parts/remote_sample.h"
#include "parts/sampled_rows.h"
#include "ridgelab/parallel.h"
#include "ridgelab/text.h"

namespace ridgelab {
namespace {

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
  require_no(needs_all_rows(first_part, analysis, options));
  const bool mixed = method.scale(analysis.methods) == Scale::mixed;
  RemoteSample remote(first_part, analysis, {.with_survey = mixed}, ask, method.base);
  PartRequest& request = remote.request;
  const Dataset& dataset = remote.dataset;
  const Design& first = dataset.design();
  Sample& sample = remote.sample;

  const Splitter splitter = splitter_for(dataset, analysis);
  Resampling resampling;
  resampling.folds = [&] {
    check_folds(analysis.folds, sample.design().count());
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
  return report_fit(dataset, sample, method, options, std::move(resampling), remote.rows());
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
  return fit_by_asking(first_part, by_packets(pass), analysis, options);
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
