#include "simd/lane_newton.h"

#define HWY_TARGET_INCLUDE "simd/lane_newton.cpp"
#include "simd/each_target.h"
#include "simd/family-inl.h"
#include "simd/lane_products-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ridgelab::simd::HWY_NAMESPACE {

/// Newton's method for one vector's worth of lanes.
template <Family family>
class Solver {
 public:
  Solver(const LaneModel& model, LanePoint& point, Index lane)
      : model_(model),
        point_(point),
        lane_(lane),
        n_(model.x.rows()),
        size_(model.size),
        eta_(&point.eta[lane * n_]),
        change_(model.scratch.data()),
        weights_(change_ + n_ * kLanes),
        residuals_(weights_ + n_ * kLanes),
        step_(residuals_ + n_ * kLanes),
        factor_(step_ + size_ * kLanes) {}

  void move_to_point() { predict(point_.at() + lane_, point_.at.lanes(), eta_); }

  void examine() {
    for (Index i = 0; i < n_; ++i) {
      const Response response = respond(family, load(eta_ + i * kLanes), y(i));
      store(response.variance, weights_ + i * kLanes);
      store(response.residual, residuals_ + i * kLanes);
    }
    lane_cross_products(model_.x, size_, lane_, weights_, false, point_.information);
    const Index row_step = model_.x.cols() * model_.x.lanes();
    for (Index j = 0; j < size_; ++j) {
      const double* x = model_.x(0, j) + lane_;
      std::array<Vec, 4> sums = {zero(), zero(), zero(), zero()};
      Index i = 0;
      for (; i + 4 <= n_; i += 4) {
        HWY_UNROLL(4)
        for (Index r = 0; r < 4; ++r)
          sums[r] = hn::MulAdd(load(x + (i + r) * row_step), load(residuals_ + (i + r) * kLanes),
                               sums[r]);
      }
      for (; i < n_; ++i)
        sums[0] = hn::MulAdd(load(x + i * row_step), load(residuals_ + i * kLanes), sums[0]);
      store((sums[0] + sums[1]) + (sums[2] + sums[3]), point_.score(j) + lane_);
    }
  }

  void weigh_evidence(Lanes& evidence) const {
    std::array<Vec, kEvidenceRows> sums = {zero(), zero(), zero(), zero(), zero()};
    for (Index i = 0; i < n_; ++i) {
      const Vec eta = load(eta_ + i * kLanes);
      const Response response = respond(family, eta, y(i));
      const Vec square = response.residual * response.residual;
      sums[kDeviance] += unit_deviance(family, eta, y(i), response);
      if (family == Family::poisson) sums[kPearson] += square / (response.variance + all(1e-250));
      sums[kSquares] += square;
      sums[kResponses] += y(i);
      sums[kMeanSquares] += response.mean * response.mean;
    }
    for (Index row = 0; row < kEvidenceRows; ++row) store(sums[row], evidence(row) + lane_);
  }

  void minimize(Vec penalty, Lanes& solution) {
    // The step that ends the search leaves an error of about its square.
    constexpr double tolerance = 5e-4;
    constexpr int most_steps = 60;
    Mask open = penalty >= zero();
    penalty = hn::IfThenElseZero(open, penalty);
    for (Index j = 0; j < size_; ++j) store(all(kNaN), solution(j) + lane_);
    for (int count = 0; count < most_steps; ++count) {
      solve(penalty);
      const Vec reach = predict(step_, kLanes, change_);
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
      examine();
    }
  }

 private:
  [[nodiscard]] Vec y(Index i) const { return load(model_.y(i) + lane_); }
  [[nodiscard]] Vec at(Index j) const { return load(point_.at(j) + lane_); }

  /// out = X b. Returns its largest magnitude.
  Vec predict(const double* b, Index b_step, double* out) const {
    const Index lanes = model_.x.lanes();
    Vec largest = zero();
    for (Index first = 0; first < n_; first += 4) {
      std::array<const double*, 4> x;
      std::array<Vec, 4> sums;
      HWY_UNROLL(4)
      for (Index r = 0; r < 4; ++r) {
        x[r] = model_.x(std::min(first + r, n_ - 1)) + lane_;
        sums[r] = zero();
      }
      for (Index j = 0; j < size_; ++j) {
        HWY_UNROLL(4)
        for (Index r = 0; r < 4; ++r)
          sums[r] = hn::MulAdd(load(x[r] + j * lanes), load(b + j * b_step), sums[r]);
      }
      HWY_UNROLL(4)
      for (Index r = 0; r < 4; ++r) store(sums[r], out + std::min(first + r, n_ - 1) * kLanes);
      largest = hn::Max(largest, hn::Max(hn::Max(hn::Abs(sums[0]), hn::Abs(sums[1])),
                                         hn::Max(hn::Abs(sums[2]), hn::Abs(sums[3]))));
    }
    return largest;
  }

  /// The Newton step, by Gaussian elimination on the upper triangle.
  void solve(Vec penalty) {
    const auto cell = [&](Index i, Index j) { return factor_ + (i * size_ + j) * kLanes; };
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
        store(hn::NegMulAdd(multiple, load(step_ + k * kLanes), load(step_ + i * kLanes)),
              step_ + i * kLanes);
      }
    }
    for (Index i = size_ - 1; i >= 0; --i) {
      Vec sum = load(step_ + i * kLanes);
      for (Index j = i + 1; j < size_; ++j)
        sum = hn::NegMulAdd(load(cell(i, j)), load(step_ + j * kLanes), sum);
      store(sum * load(cell(i, i)), step_ + i * kLanes);
    }
  }

  /// The fit has every row on the side of its response, or the step moves none away from it.
  [[nodiscard]] Mask separated() const {
    Vec margin = all(kInfinity);
    Vec gain = zero();
    Vec least = zero();
    for (Index i = 0; i < n_; ++i) {
      margin = hn::Min(margin, toward_response(family, load(eta_ + i * kLanes), y(i)));
      const Vec toward = toward_response(family, load(change_ + i * kLanes), y(i));
      gain = hn::Max(gain, toward);
      least = hn::Min(least, toward);
    }
    return hn::Or(margin > zero(), hn::And(gain > all(0.5), least >= all(-1e-9) * gain));
  }

  /// The penalised deviance, up to a constant, this far along the step.
  [[nodiscard]] Vec objective(Vec length, Vec penalty) const {
    constexpr Index run = 512;
    Vec half = zero();
    for (Index first = 0; first < n_; first += run) {
      Vec product = all(1);
      for (Index i = first; i < std::min(n_, first + run); ++i) {
        const Vec eta = hn::MulAdd(length, load(change_ + i * kLanes), load(eta_ + i * kLanes));
        if (family == Family::binomial) product *= all(1) + bounded_exp(hn::Neg(hn::Abs(eta)));
        half += hn::NegMulAdd(y(i), eta,
                              family == Family::binomial ? hn::Max(eta, zero()) : exponential(eta));
      }
      half += hn::Log(kTag, product);
    }
    Vec squares = zero();
    for (Index j = 0; j < model_.penalized; ++j) {
      const Vec slope = hn::MulAdd(length, load(step_ + j * kLanes), at(j));
      squares = hn::MulAdd(slope, slope, squares);
    }
    return hn::MulAdd(penalty, squares, half + half);
  }

  /// Both losses have |f'''| <= f'', so a step that moves no predictor by 1.79 always descends.
  [[nodiscard]] Vec step_length(Mask open, Vec reach, Vec penalty) const {
    constexpr double safe = 1.75;
    Vec length = all(1);
    Mask doubtful = hn::And(open, reach > all(safe));
    if (!any(doubtful)) return length;
    const Vec standard = objective(zero(), penalty);
    while (any(doubtful)) {
      doubtful = hn::AndNot(objective(length, penalty) <= standard, doubtful);
      const Vec cut = hn::Max(all(1e-3), hn::Min(all(0.5), all(4) / (length * reach)));
      length = hn::IfThenElse(doubtful, length * cut, length);
      doubtful = hn::And(doubtful, length * reach > all(safe));
    }
    return length;
  }

  void advance(Mask open, Vec length) {
    for (Index j = 0; j < size_; ++j)
      store(at(j) + hn::IfThenElseZero(open, length * load(step_ + j * kLanes)),
            point_.at(j) + lane_);
    for (Index i = 0; i < n_ * kLanes; i += kLanes)
      store(load(eta_ + i) + hn::IfThenElseZero(open, length * load(change_ + i)), eta_ + i);
  }

  const LaneModel& model_;
  LanePoint& point_;
  Index lane_, n_, size_;
  double *eta_, *change_, *weights_, *residuals_, *step_, *factor_;
};

template <class Use>
HWY_INLINE void each_solver(const LaneModel& model, LanePoint& point, Use use) {
  for (Index lane = 0; lane < model.x.lanes(); lane += kLanes) {
    if (model.family == Family::binomial) {
      use(Solver<Family::binomial>(model, point, lane), lane);
    } else {
      use(Solver<Family::poisson>(model, point, lane), lane);
    }
  }
}

void lane_examine(const LaneModel& model, LanePoint& point, Lanes* evidence) {
  each_solver(model, point, [&](auto solver, Index /*lane*/) HWY_ATTR {
    solver.move_to_point();
    solver.examine();
    if (evidence != nullptr) solver.weigh_evidence(*evidence);
  });
}

void lane_newton(const LaneModel& model, const double* penalty, LanePoint& point, Lanes& solution) {
  each_solver(model, point, [&](auto solver, Index lane) HWY_ATTR {
    solver.minimize(load(penalty + lane), solution);
  });
}

}  // namespace ridgelab::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ridgelab::simd {
RIDGELAB_KERNEL(lane_examine);
RIDGELAB_KERNEL(lane_newton);
}  // namespace ridgelab::simd
#endif
