#include "base_fit/sample.h"

#include <array>
#include <cmath>

#include "data/steps.h"
#include "ridgelab/text.h"

namespace ridgelab {
namespace {

/// Whether a threshold on one column puts the zeros on one side and the rest on the other.
bool separates_alone(const Design& design, Index column) {
  std::array<double, 2> low{kInfinity, kInfinity};
  std::array<double, 2> high{-kInfinity, -kInfinity};
  const bool binary = design.layout().family == Family::binomial;
  for (Index i = 0; i < design.count(); ++i) {
    const double x = design.layout().sources[column][design.rows()[i]];
    const std::array<bool, 2> sides{!binary || design.y(i) < 1, design.y(i) > 0};
    for (const int side : {0, 1}) {
      if (!sides[side]) continue;
      low[side] = std::min(low[side], x);
      high[side] = std::max(high[side], x);
    }
  }
  return high[0] <= low[1] || high[1] <= low[0];
}

double mean_square(double sum, double df, double divisor) {
  return df > 0 && divisor > 0 ? sum / divisor : kNaN;
}

}  // namespace

Preparation preparation_for(Scale scale, const Design& design, const Run& run) {
  return {scale != Scale::none, scale == Scale::mixed ? steps_of(design, run) : Vector()};
}

Sample::Sample(Design design, const Preparation& how, const Analysis& analysis)
    : Sample(decompose(std::move(design), how, analysis.run), analysis) {}

Sample::Sample(std::unique_ptr<Decomposer> decomposer, const Analysis& analysis)
    : analysis_(analysis), decomposer_(std::move(decomposer)) {}

const std::shared_ptr<Quadratic>& Sample::null() {
  if (!null_) null_ = null_model(*decomposer_);
  return null_;
}

void Sample::start_from(const Vector& coefficients) {
  null();
  start_ = decomposer_->linearize(coefficients, {});
}

/// On many rows, a rough fit to a few of them saves Newton's first passes over them all. The
/// stronger the signal, the more of those there are.
std::shared_ptr<Quadratic> Sample::first_guess() {
  constexpr Index every = 16;
  constexpr Index rows_per_coefficient = 40;
  constexpr Index worth_it = 1 << 20;
  const Index count = design().count() / every;
  if (!design().has_rows() || count < rows_per_coefficient * layout().size() ||
      design().count() * layout().size() < worth_it)
    return null();
  // In runs, since neighbouring rows share cache lines.
  std::vector<Index> positions(count);
  for (Index i = 0; i < count; ++i) positions[i] = i / kWide * kWide * every + i % kWide;
  try {
    const auto few = decompose(design().subset(positions), {}, decomposer_->run());
    const Optimum rough =
        newton(*few, null_model(*few), {.tolerance = 1, .wanted = Wanted::coefficients});
    if (!rough.converged()) return null();
    Vector start = rough.coefficients;
    if (layout().family == Family::binomial) {
      // Least squares shows how those rows differ from all of them. A logistic fit differs in about
      // the same way, over its mean variance.
      start += (decomposer_->least_squares(*decomposer_->linear_spectrum()) -
                few->least_squares(*few->linear_spectrum())) *
               (few->design().total_weight() / rough.end->statistics.squares);
    }
    const auto guess = decomposer_->linearize(start, {});
    return guess->statistics.deviance < null()->statistics.deviance ? guess : null();
  } catch (const NoEstimate&) {
    // Those rows lack an event, or an unpenalised column is constant in them.
    return null();
  }
}

const Optimum& Sample::maximum_likelihood() {
  if (!ml_) {
    const bool saturated = rank() + layout().free == design().count() && scaling().size() > rank();
    ml_ = saturated ? Optimum{Optimum::Status::stalled}
                    : newton(*decomposer_, start_ ? start_ : first_guess(), {});
    if (ml_->converged()) unbiased_ = ml_->end->spectrum();
  }
  return *ml_;
}

const std::shared_ptr<const Spectrum>& Sample::unbiased() {
  if (layout().linear()) return decomposer_->linear_spectrum();
  maximum_likelihood();
  return unbiased_;
}

const std::shared_ptr<Quadratic>& Sample::pilot() {
  if (start_) return start_;
  if (unbiased()) return ml_->end;
  if (!pilot_) {
    const double spread = decomposer_->linear_spectrum()->lambda.sum() / design().total_weight();
    const Optimum mild = newton(
        *decomposer_, null(), {.penalty = {kPilotPenalty * spread + kEpsilon}, .tolerance = 0.05});
    pilot_ = mild.converged() ? mild.end : null();
  }
  return pilot_;
}

bool Sample::separated() {
  return !layout().linear() && !maximum_likelihood().converged() &&
         ml_->status != Optimum::Status::stalled;
}

std::string Sample::separating_columns() const {
  const Vector sizes =
      ml_->coefficients.cwiseProduct(scaling().lengths.head(layout().size())).cwiseAbs();
  std::vector<std::string> alone;
  std::vector<std::string> together;
  const auto add = [](std::vector<std::string>& names, const std::string& name) {
    if (names.empty() || names.back() != name) names.push_back(name);
  };
  for (Index j = layout().intercept ? 1 : 0; j < layout().size(); ++j) {
    if (sizes[j] <= 1e-6 * sizes.maxCoeff()) continue;
    add(together, layout().names[j]);
    if (layout().intercept && design().has_rows() && separates_alone(design(), j))
      add(alone, layout().names[j]);
  }
  if (!alone.empty()) return listed(alone) + (alone.size() > 1 ? ", each alone" : "");
  return (together.size() > 1 ? "a combination of " : "") + listed(together);
}

std::string Sample::obstacle() {
  if (separated()) {
    return fmt::format(
        "the response is {} separated by {}",
        ml_->status == Optimum::Status::separated ? "completely" : "quasi-completely",
        separating_columns());
  }
  if (residual_df() <= 0 || (!unbiased() && !ml_->end)) {
    return fmt::format("{} leave no residual degrees of freedom for {}",
                       counted(design().count(), "row"),
                       counted(scaling().size() + layout().free, "coefficient"));
  }
  return unbiased() ? "" : "maximum likelihood did not converge";
}

const Dispersion& Sample::dispersion() {
  if (dispersion_) return *dispersion_;
  Dispersion found;
  const double df = residual_df();
  const double divisor =
      s2_divisor(analysis_.methods.s2_divisor, design().n(), static_cast<double>(rank()),
                 static_cast<double>(decomposer_->free_rank()), layout().intercept);

  if (layout().linear()) {
    found.phi = mean_square(unbiased()->rss, df, df);
    found.s2 = found.response_s2 = mean_square(unbiased()->rss, df, divisor);
    found.degrees_of_freedom = df;
  } else {
    found =
        glm_dispersion(layout().family, unbiased() ? unbiased()->statistics : pilot()->statistics,
                       design().totals(), df, divisor, analysis_.methods.s2);
  }
  if (analysis_.sigma2) {
    found.phi = found.s2 = *analysis_.sigma2;
    found.degrees_of_freedom = kInfinity;
    found.overdispersed = found.quasi = false;
    found.doubt = {};
  }
  return dispersion_.emplace(found);
}

}  // namespace ridgelab
