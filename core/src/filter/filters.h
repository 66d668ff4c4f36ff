#pragma once

#include <string>
#include <vector>

#include "base_fit/sample.h"
#include "catalogue/compiler.h"
#include "formula/evaluator.h"

namespace ridgelab {

/// A method's formulas, ready to run on any spectrum of a model. Some of its parameters may be left
/// open; each candidate for those, a column of a matrix, takes a lane.
class Filters {
 public:
  struct Output {
    Matrix filter;
    Matrix complement;  ///< 1 - filter, with its digits where it is small.
    Matrix estimate;    ///< Over components.
    Matrix target;
    /// The target's slopes of Z, if it has a part outside the components.
    Matrix target_slopes;
    /// For each of the method's parameters: a row, or a row for each component.
    std::vector<Matrix> wanted, used;
  };

  Filters(const catalogue::Method& method, const Analysis& analysis,
          const std::vector<std::string>& open = {});
  Filters(const Filters&) = delete;

  [[nodiscard]] const catalogue::Method& method() const { return method_; }
  /// Throws `InputError` if the method needs what this sample does not have.
  void check(Sample& sample) const;

  Output apply(Sample& sample, const Spectrum& spectrum, const Matrix& candidates = Matrix(0, 1));
  /// A formula in the method's terms, such as a criterion's name. Check the sample afterwards.
  formula::Value compile(std::string_view text) { return compiler_.evaluate(text); }
  /// The value of the criterion that chooses the first parameter, which must be open.
  formula::Value criterion() { return compiler_.criterion(); }
  std::vector<Matrix> evaluate(const std::vector<formula::Value>& values, Sample& sample,
                               const Spectrum& spectrum,
                               const Matrix& candidates = Matrix(0, 1)) const;

  /// For a caller that fills the lanes itself. The evaluator has the spectrum in every lane, but no
  /// eigenvectors and no candidates.
  [[nodiscard]] formula::Evaluator evaluator(const std::vector<formula::Value>& values,
                                             Sample& sample, const Spectrum& spectrum,
                                             Index lanes) const;
  [[nodiscard]] const catalogue::Plan& plan() const { return plan_; }
  formula::Value input(catalogue::input::Key key) { return compiler_.base(key); }
  catalogue::Range range_formulas(const std::string& parameter) {
    return compiler_.range(parameter);
  }

  struct Range {
    formula::Domain domain;
    double low, high;
  };
  Range range(const std::string& parameter, Sample& sample, const Spectrum& spectrum);

 private:
  const catalogue::Method& method_;
  catalogue::Setting setting_;
  formula::Graph graph_;
  catalogue::Compiler compiler_;
  catalogue::Plan plan_;
};

/// The coefficients over the design for each candidate.
Matrix coefficients_of(const Filters::Output& output, const Sample& sample,
                       const Spectrum& spectrum);

/// The method's scale, which is `unit` and not `mixed` where no column has a step.
Scale scale_in_effect(const catalogue::Method& method, const Sample& sample);

/// What a k on the method's scale is divided by to give the penalty on the sample's Z.
double k_factor(const catalogue::Method& method, const Sample& sample);

inline Penalty penalty_of(double k, const catalogue::Method& method, const Sample& sample) {
  return {k / k_factor(method, sample)};
}

}  // namespace ridgelab
