#include <cmath>

#include "analysis/fit_report.h"

namespace ridgelab {
namespace {

double null_deviance(Sample& sample) {
  const Layout& layout = sample.layout();

  // With an offset, only a canonical log link gives the intercept in closed form.
  const bool closed_form = layout.family.canonical() && layout.family.link == Link::log;
  if (layout.offset.values == nullptr || !layout.intercept || closed_form)
    return sample.starts().null()->statistics.deviance;

  return kNaN;
}

}  // namespace

void add_goodness_of_fit(const Estimate& estimate, double deviance, double dispersion,
                         Sample& sample, Table& facts) {
  const Design& design = sample.design();
  const double n = design.n();
  facts.extend({{"edf", estimate.edf}});
  const Distribution& family = *sample.layout().family;
  const Totals totals = design.all_totals();
  const double aic = family.misfit(deviance, n, totals.weight) + totals.saturated +
                     2 * (estimate.edf + (family.estimates_dispersion ? 1 : 0));
  if (sample.layout().linear()) {
    const double total = std::pow(sample.scaling().lengths[sample.layout().size()], 2);

    facts.extend({{"r_squared", 1 - deviance / total},
                  {"sigma", std::sqrt(sample.dispersion().phi)},
                  {"df_residual", sample.residual_df()},
                  {"rss", deviance},
                  {"aic", aic}});
    return;
  }
  facts.extend({{"deviance", deviance},
                {"null_deviance", null_deviance(sample)},
                {"df_residual", sample.residual_df()},
                {"aic", aic}});

  if (family.binary) facts.extend({{"events", std::llround(totals.events)}});
  if (!family.binary || totals.shares > 0) facts.extend({{"dispersion", dispersion}});
}

void add_equivalent_penalties(const Penalty& ridge, const Sample& sample, Table& facts) {
  const Layout& layout = sample.layout();
  const std::vector<int>& terms = layout.terms;
  const bool wide_factor = std::adjacent_find(terms.begin(), terms.end()) != terms.end();
  const Preparation& how = sample.decomposer().preparation();
  // Unscaled, a factor's contrast is not the indicator that the peers would be given.
  const bool other_scale = how.unit ? how.steps.size() > 0 : !layout.factors.empty();
  if (!layout.intercept || layout.free > 1 || wide_factor || other_scale) return;
  // Both peers add a penalty to columns that are raw or have a population variance of 1.
  const double weight = sample.design().total_weight();
  const double penalty = how.unit ? weight * ridge.k : ridge.k;
  const double y_spread =
      layout.linear() ? sample.scaling().lengths[layout.size()] / std::sqrt(weight) : 1;
  facts.extend({{"glmnet_lambda", penalty / weight * y_spread}});
  const Distribution& family = *layout.family;
  facts.extend({Field(family.sklearn[0], family.sklearn_penalty(penalty, weight))
                    .labelled(family.sklearn[1])});
}

}  // namespace ridgelab
