#pragma once

#include <string_view>

#include "io/study/run_study.h"
#include "ridgelab/compare.h"
#include "ridgelab/derive.h"
#include "ridgelab/diagnose.h"
#include "ridgelab/fit.h"

/// The keyword arguments of Python and R, as one JSON object. A null is an argument left out, one
/// value may stand for a list, and an unknown key is an `InputError` with the nearest name.
namespace ridgelab::io {

/// `analysis` comes from these keys:
///   roles    response, predictors, drop, factors, unpenalized, weights, frequency_weights,
///            offset, time, group, event, fractional_counts, intercept
///   methods  scale, scale_y, s2, s2_divisor, rules, estimators
///   folds    folds, repeats, fold_column
///   others   family, vcov, sigma2, restrictions, seed, threads
template <class Options>
struct Request {
  Analysis analysis;
  Options options;
};

/// Also method, intervals, level, residuals, covariance, ratios.
Request<FitOptions> fit_request(std::string_view arguments);
/// Also method, values, points.
Request<PathOptions> path_request(std::string_view arguments);
/// Also methods, test_share, test_last.
Request<CompareOptions> compare_request(std::string_view arguments);
/// Also depth: "vif", "standard" or "all"; and term_of.
Request<DiagnoseOptions> diagnose_request(std::string_view arguments);

/// From interval, level, link, new_levels, keep, threads.
PredictOptions predict_options(std::string_view arguments);
/// From construction, threads.
DeriveOptions derive_options(std::string_view arguments);
/// From save, shard ("2/8"), threads.
StudyRun study_run(std::string_view arguments);

/// The study in `text`, or else in `file`, which may be a result file. The keys replications and
/// seed replace the study's own, and default_seed serves if neither gives a seed.
Study study_request(std::string_view text, const Path& file, std::string_view arguments);

}  // namespace ridgelab::io
