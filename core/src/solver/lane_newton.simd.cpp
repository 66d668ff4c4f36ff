#include "solver/lane_newton.h"

#include <cassert>

#include "solver/step_policy.h"

#define HWY_TARGET_INCLUDE "solver/lane_newton.simd.cpp"
#include "simd/each_target.h"
// These must follow it, to be compiled for each target.
#include "family/families-inl.h"
#include "simd/lane_products-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

/// A scalar rule's answer in each lane.
template <class Rule>
HWY_INLINE Vec in_each_lane(Rule rule, Vec a, Vec b) {
  std::array<double, kLanes> first;
  std::array<double, kLanes> second;
  store(a, first.data());
  store(b, second.data());
  for (Index i = 0; i < kLanes; ++i) first[i] = rule(first[i], second[i]);
  return load(first.data());
}

/// Newton's method for one vector's worth of lanes. Under a canonical link, short steps get
/// Chebyshev's correction, which costs less than a step and makes convergence cubic.
template <class Glm>
class Solver {
 public:
  Solver(const Glm& glm, const LaneModel& model, LanePoint& point, Index lane)
      : glm_(glm),
        model_(model),
        point_(point),
        lane_(lane),
        n_(model.x.rows()),
        size_(model.size),
        eta_(&point.eta[lane * n_]),
        skew_(&point.skew[lane * n_]),
        change_(model.scratch.data()),
        weights_(change_ + n_ * kLanes),
        step_(weights_ + n_ * kLanes),
        sums_(step_ + size_ * kLanes),
        factor_(sums_ + size_ * kLanes) {}

  __attribute__((flatten)) void examine(bool observed) {
    const auto score = [glm = glm_, observed, eta_out = eta_, skew = skew_, weights = weights_,
                        y = model_.y() + lane_,
                        lanes = model_.y.lanes()](Index i, Vec eta) HWY_ATTR {
      const Response response = glm.respond(eta, load(y + i * lanes), observed);
      store(eta, eta_out + i * kLanes);
      store(response.information, weights + i * kLanes);
      store(response.skew, skew + i * kLanes);
      return response.score;
    };
    lane_sweep(model_.x, size_, lane_,
               {point_.at() + lane_, point_.score() + lane_, point_.at.lanes()}, score);
    lane_cross_products(model_.x, size_, lane_, weights_, false, point_.information);
  }

  void sum_statistics(Lanes& statistics) const {
    std::array<Vec, kStatisticRows> sums = {zero(), zero(), zero(), zero()};
    for (Index i = 0; i < n_; ++i) {
      const Vec eta = load(eta_ + i * kLanes);
      const Response response = glm_.respond(eta, y(i));
      const Vec residual = response.mean.residual;
      sums[kDeviance] += glm_.unit_deviance(eta, y(i));
      sums[kSquares] += residual * residual;
      // A binary response has no dispersion to test.
      if (Glm::facts.binary) continue;
      const Vec over_variance = residual / (response.variance + all(1e-250));
      sums[kPearson] += residual * over_variance;
      sums[kPearsonSkew] += glm_.variance_slope(response.mean) * over_variance;
    }
    for (Index row = 0; row < kStatisticRows; ++row) store(sums[row], statistics(row) + lane_);
  }

  void minimize(Vec penalty, Lanes& solution) {
    // The step that ends the search leaves an error of about its cube, or uncorrected its square.
    constexpr double tolerance = Glm::canonical ? 5e-3 : 3e-4;
    // Only plain steps are sure to descend, so a search that drags on keeps to those.
    constexpr int most_corrected = 12;
    constexpr int most_steps = 60;
    if (!Glm::canonical) examine(true);
    Mask open = penalty >= zero();
    penalty = hn::IfThenElseZero(open, penalty);
    for (Index j = 0; j < size_; ++j) store(all(kNaN), solution(j) + lane_);
    for (int count = 0; count < most_steps; ++count) {
      find_step(penalty);
      const Vec reach = try_step();
      if (Glm::canonical) correct_step(reach < all(count < most_corrected ? 1 : tolerance));
      Vec probe = zero();
      for (Index j = 0; j < size_; ++j) probe += load(step_ + j * kLanes);
      open = hn::And(open, hn::IsFinite(probe));
      const Mask converged = hn::And(open, reach < all(tolerance));
      for (Index j = 0; j < size_; ++j) {
        store(
            hn::IfThenElse(converged, at(j) + load(step_ + j * kLanes), load(solution(j) + lane_)),
            solution(j) + lane_);
      }
      open = hn::AndNot(converged, open);
      if (count > 3 && any(hn::And(open, penalty == zero())))
        open = hn::AndNot(hn::And(penalty == zero(), separated()), open);
      if (!any(open)) return;
      advance(open, step_length(open, reach, penalty));
      examine(true);
    }
  }

 private:
  [[nodiscard]] Vec y(Index i) const { return load(model_.y(i) + lane_); }
  [[nodiscard]] Vec at(Index j) const { return load(point_.at(j) + lane_); }

  /// The step's reach. Leaves X'(b''' (X step)^2) in `sums_`, which is -2 times the score that
  /// remains
  /// after the step, to second order. Chebyshev's correction is a Newton step for that score.
  __attribute__((flatten)) Vec try_step() {
    Vec reach = zero();
    lane_sweep(model_.x, size_, lane_, {step_, sums_, kLanes},
               [&reach, changes = change_, skew = skew_](Index i, Vec change) HWY_ATTR {
                 store(change, changes + i * kLanes);
                 reach = hn::Max(reach, hn::Abs(change));
                 return load(skew + i * kLanes) * change * change;
               });
    return reach;
  }

  void correct_step(Mask wanted) {
    solve(sums_);
    for (Index j = 0; j < size_ * kLanes; j += kLanes)
      store(load(step_ + j) - hn::IfThenElseZero(wanted, all(0.5) * load(sums_ + j)), step_ + j);
  }

  [[nodiscard]] double* cell(Index i, Index j) const { return factor_ + (i * size_ + j) * kLanes; }

  /// The Newton step, by Gaussian elimination on the upper triangle.
  void find_step(Vec penalty) {
    for (Index i = 0; i < size_; ++i) {
      const Vec own = i < model_.penalized ? penalty : zero();
      for (Index j = i; j < size_; ++j) store(load(point_.information(i, j) + lane_), cell(i, j));
      store(load(cell(i, i)) + own, cell(i, i));
      store(hn::NegMulAdd(own, at(i), load(point_.score(i) + lane_)), step_ + i * kLanes);
    }
    for (Index k = 0; k < size_; ++k) {
      const Vec inverse = nan_where(load(cell(k, k)) <= zero(), all(1) / load(cell(k, k)));
      store(inverse, cell(k, k));
      for (Index i = k + 1; i < size_; ++i) {
        const Vec multiple = load(cell(k, i)) * inverse;
        for (Index j = i; j < size_; ++j)
          store(hn::NegMulAdd(multiple, load(cell(k, j)), load(cell(i, j))), cell(i, j));
        store(multiple, cell(k, i));
      }
    }
    solve(step_);
  }

  /// In place, with the U' D U that elimination left: U above the diagonal, and 1 / D on it.
  void solve(double* x) const {
    for (Index i = 1; i < size_; ++i) {
      Vec sum = load(x + i * kLanes);
      for (Index k = 0; k < i; ++k)
        sum = hn::NegMulAdd(load(cell(k, i)), load(x + k * kLanes), sum);
      store(sum, x + i * kLanes);
    }
    for (Index i = size_ - 1; i >= 0; --i) {
      Vec sum = load(x + i * kLanes) * load(cell(i, i));
      for (Index j = size_ - 1; j > i; --j)
        sum = hn::NegMulAdd(load(cell(i, j)), load(x + j * kLanes), sum);
      store(sum, x + i * kLanes);
    }
  }

  /// The fit has every row on the side of its response, or the step moves none away from it.
  [[nodiscard]] Mask separated() const {
    Vec margin = all(kInfinity);
    Vec gain = zero();
    Vec least = zero();
    for (Index i = 0; i < n_; ++i) {
      margin = hn::Min(margin, Glm::toward_response(load(eta_ + i * kLanes), y(i)));
      const Vec toward = Glm::toward_response(load(change_ + i * kLanes), y(i));
      gain = hn::Max(gain, toward);
      least = hn::Min(least, toward);
    }
    const auto recedes = [](double up, double down) {
      return step_policy::recedes(up, -down, 1e-9);
    };
    return hn::Or(margin > zero(), in_each_lane(recedes, gain, least) > zero());
  }

  /// The penalised deviance, up to a constant, this far along the step.
  [[nodiscard]] Vec objective(Vec length, Vec penalty) const {
    constexpr Index run = 512;
    Vec half = zero();
    for (Index first = 0; first < n_; first += run) {
      Vec product = all(1);
      for (Index i = first; i < std::min(n_, first + run); ++i) {
        const Vec eta = hn::MulAdd(length, load(change_ + i * kLanes), load(eta_ + i * kLanes));
        if constexpr (Glm::canonical) {
          const Cumulant b = glm_.cumulant(eta);
          product *= b.factor;
          half += hn::NegMulAdd(y(i), eta, b.term);
        } else {
          half = hn::MulAdd(all(0.5), glm_.unit_loss(eta, y(i)), half);
        }
      }
      if (any(product > all(1))) half += hn::Log(kTag, product);
    }
    Vec squares = zero();
    for (Index j = 0; j < model_.penalized; ++j) {
      const Vec slope = hn::MulAdd(length, load(step_ + j * kLanes), at(j));
      squares = hn::MulAdd(slope, slope, squares);
    }
    return hn::MulAdd(penalty, squares, half + half);
  }

  /// The share of the step to take.
  [[nodiscard]] Vec step_length(Mask open, Vec reach, Vec penalty) const {
    constexpr double safe = step_policy::checked_beyond(Glm::longest_safe_step());
    Vec length = all(1);
    Mask doubtful = hn::And(open, reach > all(safe));
    if (!any(doubtful)) return length;
    const Vec standard = objective(zero(), penalty);
    while (any(doubtful)) {
      const Vec descends =
          in_each_lane(step_policy::descends, objective(length, penalty), standard);
      doubtful = hn::AndNot(descends > zero(), doubtful);
      const Vec cut = in_each_lane(
          [](double share, double full) { return step_policy::shortening(share * full); }, length,
          reach);
      length = hn::IfThenElse(doubtful, length * cut, length);
      doubtful = hn::And(doubtful, length * reach > all(safe));
    }
    return length;
  }

  void advance(Mask open, Vec length) {
    for (Index j = 0; j < size_; ++j)
      store(at(j) + hn::IfThenElseZero(open, length * load(step_ + j * kLanes)),
            point_.at(j) + lane_);
  }

  Glm glm_;
  const LaneModel& model_;
  LanePoint& point_;
  Index lane_, n_, size_;
  double *eta_, *skew_, *change_, *weights_, *step_, *sums_, *factor_;
};

template <class Use>
HWY_INLINE void each_solver(const LaneModel& model, LanePoint& point, Use use) {
  assert(model.x.lanes() % kWide == 0 && model.y.rows() == model.x.rows());
  assert(model.penalized <= model.size && model.size <= model.x.cols());
  with_family(model.family, [&]<class Glm>(const Glm& glm) HWY_ATTR {
    if constexpr (!Glm::linear) {
      for (Index lane = 0; lane < model.x.lanes(); lane += kLanes)
        use(Solver<Glm>(glm, model, point, lane), lane);
    }
  });
}

void lane_examine(const LaneModel& model, LanePoint& point, Lanes* statistics) {
  each_solver(model, point, [&](auto solver, Index /*lane*/) HWY_ATTR {
    solver.examine(false);
    if (statistics != nullptr) solver.sum_statistics(*statistics);
  });
}

void lane_newton(const LaneModel& model, const double* penalty, LanePoint& point, Lanes& solution) {
  each_solver(model, point, [&](auto solver, Index lane) HWY_ATTR {
    solver.minimize(load(penalty + lane), solution);
  });
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(lane_examine);
RIDGELAB_KERNEL(lane_newton);
