#include "study/refit.h"

#include "inference/inference.h"

namespace ridgelab {

void refit(const Batch& batch, const std::vector<catalogue::Method>& methods, std::int64_t first,
           Index count, formula::Evaluator& measures) {
  const Index p = batch.cell.p();
  Analysis analysis{
      .roles = {.response = "y", .time = "none", .intercept = batch.cell.intercept.has_value()},
      .family = batch.study.family,
      .methods = batch.program.options,
      .folds = {.count = batch.study.folds},
      .vcov = Vcov::classical,
      .run = {.threads = 1}};
  for (Index lane = 0; lane < count; ++lane) {
    analysis.seed = batch.cell.seed_of(first + lane);
    const Frame frame = batch.draws.frame(lane);
    const Dataset dataset(frame, analysis);
    Sample sample(dataset.design(), {.unit = batch.unit()}, analysis);

    const Restrictions none({}, dataset);
    Fitter fitter(sample, resampling_of(sample, splitter_for(dataset, analysis)), none);
    for (std::size_t m = 0; m < methods.size(); ++m) {
      const Program::Part& part = batch.program.parts[m];
      if (part.way != Program::Way::refit) continue;
      const auto give = [&](int key, const Vector& values) {
        double* rows = measures.input(key);
        for (Index j = 0; rows != nullptr && j < values.size(); ++j)
          rows[j * batch.lanes + lane] = values[j];
      };
      Vector slopes = Vector::Constant(p, kNaN);
      Vector variances = slopes;
      double parameter = kNaN;
      try {
        const Estimate estimate = fitter.fit(methods[m]);
        slopes = estimate.coefficients.tail(p);
        if (!estimate.parameters.empty())
          parameter = std::min(estimate.parameters[0].second, catalogue::kHugeK);
        if (measures.input(part.variances_key) != nullptr && !std::isnan(sample.dispersion().phi)) {
          variances = Inference(dataset, sample, fitter, none)
                          .sampling_factor(estimate)
                          .bottomRows(p)
                          .rowwise()
                          .squaredNorm();
        }
      } catch (const InputError&) {
        // This data set has no such estimate, which the ledger counts as a failure.
        slopes.setConstant(kNaN);
      }
      give(part.slopes_key, slopes);
      give(part.variances_key, variances);
      give(part.parameter_key, Vector::Constant(1, parameter));
    }
  }
}

}  // namespace ridgelab
