#include "tuning/choose.h"

#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

#include "simd/search.h"

namespace ridgelab {
namespace {

using formula::Domain;

/// Runs the search with the same problem in every lane.
double search_one(const Objective& objective, const Filters::Range& range,
                  std::optional<double> start = std::nullopt, const Objective* guide = nullptr) {
  using Lanes = Eigen::Array<double, kWide, 1>;
  const Lanes low = Lanes::Constant(range.low);
  const Lanes high = Lanes::Constant(range.high);
  const Lanes from = Lanes::Constant(start.value_or(0));
  Lanes best = Lanes::Zero();
  const auto in_lanes = [](const Objective* of) -> simd::Criterion {
    return [of](const double* candidates, Index count, double* values) {
      Eigen::Map<Matrix>(values, kWide, count).rowwise() =
          (*of)(Eigen::Map<const Matrix>(candidates, kWide, count).row(0)).transpose();
    };
  };
  const simd::Criterion rough = in_lanes(guide);
  const simd::Search search{range.domain,
                            kWide,
                            low.data(),
                            high.data(),
                            start ? from.data() : nullptr,
                            start ? simd::kFrugal : simd::kThorough,
                            guide == nullptr ? nullptr : &rough};
  simd::minimize(search, in_lanes(&objective), best.data());
  return best[0];
}

}  // namespace

Vector minimize(const Objective& objective, const std::vector<Filters::Range>& ranges) {
  if (ranges.size() == 1) return Vector::Constant(1, search_one(objective, ranges[0]));
  // For each value of the last parameter, the others are at their best.
  const auto completed = [&](double last) {
    const auto with_last = [last](const Matrix& others) {
      Matrix all = Matrix::Constant(others.rows() + 1, others.cols(), last);
      all.topRows(others.rows()) = others;
      return all;
    };
    return with_last(minimize([&](const Matrix& others) { return objective(with_last(others)); },
                              {ranges.begin(), ranges.end() - 1}));
  };
  const Objective profile = [&](const Matrix& lasts) {
    return lasts.transpose()
        .unaryExpr([&](double last) { return objective(completed(last))[0]; })
        .eval();
  };
  return completed(search_one(profile, ranges.back()));
}

double minimize_near(const Objective& objective, const Objective& guide,
                     const Filters::Range& range, double start) {
  return search_one(objective, range, start, guide ? &guide : nullptr);
}

double most_shrinkage_within(const Objective& objective, const Filters::Range& range, double best,
                             double ceiling) {
  if (std::isinf(best) || std::isnan(ceiling)) return best;
  if (range.domain == Domain::integer) {
    const Vector values = objective(Eigen::RowVectorXd::LinSpaced(std::llround(best), 1, best));
    Index r = 1;
    while (r < values.size() && !(values[r - 1] <= ceiling)) ++r;
    return static_cast<double>(r);
  }
  const bool positive = range.domain == Domain::positive;
  const auto outward = [&](double t) { return positive ? std::exp(t) : t; };
  const auto excess = [&](double t) { return objective(Matrix{{outward(t)}})[0] - ceiling; };
  double inside = positive ? std::log(std::max(best, range.low * 1e-6)) : best;
  const double end = positive ? std::log(std::max(best, range.high) * 1e4) : range.low;
  double excess_inside = excess(inside);
  if (!(excess_inside < 0)) return best;
  while (inside != end) {
    const double next = positive ? std::min(inside + 2, end) : end;
    const double excess_next = excess(next);
    if (excess_next > 0) {
      std::uintmax_t steps = 40;
      const auto close = [](double a, double b) { return std::abs(a - b) < 1e-7; };
      const auto [left, right] =
          positive ? boost::math::tools::toms748_solve(excess, inside, next, excess_inside,
                                                       excess_next, close, steps)
                   : boost::math::tools::toms748_solve(excess, next, inside, excess_next,
                                                       excess_inside, close, steps);
      return outward((left + right) / 2);
    }
    inside = next;
    excess_inside = excess_next;
  }
  return positive ? kInfinity : end;
}

}  // namespace ridgelab
