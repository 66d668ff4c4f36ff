#pragma once

#include "multinomial/softmax.h"
#include "spectrum/spectrum.h"

// The multinomial model, in the coordinates in which its penalty is diagonal.
//
// Predictors enter as their scores T: the unpenalised columns and then the components of Z, with
// T'W T = I. Of K classes, the log odds of the last K - 1 against the first are A Theta t for a row
// t of T, where A is the symmetric root of I + 1 1'. Coefficients that sum to zero over all K
// classes and have the differences d have the squared length d'(I + 1 1')^-1 d. So
//
//   k sum_c |b_c|^2 = sum_j (k / lambda_j) |column j of Theta|^2.
//
// A Theta with fewer columns than T has zeros in the rest.
namespace ridgelab::multinomial {

/// A times each column.
Matrix log_odds(const Matrix& coordinates);

/// The likelihood at one Theta.
struct Point {
  Matrix at;
  double deviance = 0;
  /// The gradient of the log likelihood, shaped as Theta.
  Matrix score;
  /// A column for each class. The rows are padded.
  Matrix probabilities;
};

class Likelihood {
 public:
  /// The response holds codes. A code that these rows lack is no class of this model.
  Likelihood(const Decomposer& decomposer, Run run);

  [[nodiscard]] const Design& design() const { return decomposer_.design(); }
  [[nodiscard]] const Run& run() const { return run_; }
  [[nodiscard]] Index classes() const { return totals_.size(); }
  /// The unpenalised columns of T, and all of them.
  [[nodiscard]] Index free() const { return design().layout().free; }
  [[nodiscard]] Index size() const { return free() + lambda().size(); }
  [[nodiscard]] const Vector& lambda() const { return spectrum_.lambda; }
  /// 1, or the mean weight where the weights are not counts, so that their size does not matter.
  [[nodiscard]] double dispersion() const;
  /// The factor of each of the first columns of Theta in the penalty.
  [[nodiscard]] Vector penalties(double k, Index columns) const;
  /// Whether the information in so many columns is small enough to form and factor many times.
  [[nodiscard]] bool is_small(Index columns) const;

  /// The fit of the intercepts alone, over the unpenalised columns.
  [[nodiscard]] Matrix intercepts() const;
  [[nodiscard]] Point at(Matrix theta) const;

  /// The information is the sum over rows of w t t' (x) A (diag(p) - p p') A. This is its product
  /// with a change in Theta, from one pass over the rows.
  [[nodiscard]] Matrix times_information(const Point& point, const Matrix& change) const;
  /// The information itself, over the columns of Theta in turn.
  [[nodiscard]] Matrix information(const Point& point) const;
  /// The weighted mean of A (diag(p) - p p') A.
  [[nodiscard]] Matrix class_covariance(const Point& point) const;

  /// The coefficients over the design that each row of coefficients of T stands for, a column each.
  [[nodiscard]] Matrix over_design(const Matrix& rows) const;
  /// The deviance of other rows, without those of a class that the model lacks.
  [[nodiscard]] double deviance_of(const Design& other, const Matrix& theta) const;

 private:
  /// Each row's class and weight, padded.
  struct Labels {
    Buffer classes, weights;

    [[nodiscard]] simd::ClassRows rows(Index first, Index count) const {
      return {count, &classes[first], &weights[first], std::ssize(weights)};
    }
  };
  /// Works on a block's log odds, transposed. The block starts at position `first`.
  using RowWork = std::function<void(Index first, Index count, Panels& odds)>;
  using BlockWork = std::function<void(Index block, const Panels& rows, std::vector<Panels>& sums)>;

  [[nodiscard]] Labels labels_of(const Design& rows) const;
  /// What `work` adds up over the blocks, in `count` matrices of one shape.
  [[nodiscard]] std::vector<Matrix> sum_blocks(Index count, Index rows, Index cols,
                                               const BlockWork& work) const;
  /// A R T, where R is what `work` makes of A Theta T'.
  [[nodiscard]] Matrix pass(const Matrix& theta, const RowWork& work) const;

  const Decomposer& decomposer_;
  const Spectrum& spectrum_;
  Run run_;
  /// For each code, its class or -1; and for each class, its weight.
  std::vector<Index> class_of_;
  Vector totals_;
  Labels labels_;
  /// The blocks of T, which are kept if they are few or no more than the spectrum holds.
  BlockSource source_;
  std::vector<Panels> kept_;
  /// If not empty, the blocks are those of the design itself, and T is their product with this.
  Matrix loadings_;
};

}  // namespace ridgelab::multinomial
