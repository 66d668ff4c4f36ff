#include "data/steps.h"

#include <numbers>

#include "base/lists.h"
#include "ridgelab/parallel.h"
#include "simd/survey.h"

namespace ridgelab {
namespace {

/// The penalised columns, but for those of a factor with three levels or more.
std::vector<Index> single_columns(const Layout& layout) {
  std::vector<Index> columns;
  for (Index j = layout.free; j < layout.size(); ++j) {
    const auto same_term = [&](Index other) {
      return other >= 0 && other < layout.size() && layout.terms[other] == layout.terms[j];
    };
    if (!same_term(j - 1) && !same_term(j + 1)) columns.push_back(j);
  }
  return columns;
}

/// Of each column of the layout's sparse part, from its entries, as if its first value were 0.
Matrix survey_entries(const Design& design, const Run& run) {
  constexpr Index most_tasks = 32;
  const SparsePart& part = *design.layout().sparse;
  const Index cols = std::ssize(part.columns);
  const Index n = design.count();
  const Index tasks = std::clamp<Index>(
      n * design.layout().implicit->depth() / (32 * cols + (1 << 16)), 1, most_tasks);
  std::vector<ValueSurvey> parts(tasks);
  parallel_for(run, tasks, [&](Index task, int /*worker*/) {
    parts[task].values = Matrix::Zero(simd::kValueRows, cols);
    double* cells = parts[task].values.data();
    for (Index i = task * n / tasks; i < (task + 1) * n / tasks; ++i) {
      const double copies = design.copies(i);
      part.for_each_entry(design.rows()[i], [&](Index place, double value) {
        if (value == 0) return;
        double* found = cells + place * simd::kValueRows;
        if (found[simd::kSecond] == 0) found[simd::kSecond] = value;
        if (found[simd::kSecond] != value) found[simd::kHasThird] = 1;
        found[simd::kNonzero] += copies;
        found[simd::kNonzeroSquares] += copies * value * value;
      });
    }
  });
  for (Index task = 1; task < tasks; ++task) parts[0].add(parts[task]);
  return std::move(parts[0].values);
}

/// Fills in the sparse columns that do have a zero, and takes them off the list.
void survey_sparse(const Design& design, std::vector<Index>& columns, ValueSurvey& all,
                   const Run& run) {
  const Layout& layout = design.layout();
  const Matrix found = survey_entries(design, run);
  std::erase_if(columns, [&](Index j) {
    const Index place = layout.sparse->place_of(layout.sources[j]);
    if (place < 0 || found(simd::kNonzero, place) > (1 - 1e-9) * all.n) return false;
    all.values.col(j) = found.col(place);
    return true;
  });
}

ValueSurvey survey_of(const Design& design, std::vector<Index> columns, const Run& run) {
  const Layout& layout = design.layout();
  if (design.count() == 0) return {};
  ValueSurvey all{Matrix::Zero(simd::kValueRows, layout.size()), design.n()};
  all.values.row(simd::kHasThird).setOnes();
  all.values.row(simd::kNonzero).setConstant(all.n);
  if (layout.sparse) survey_sparse(design, columns, all, run);
  if (columns.empty()) return all;

  const std::vector<simd::Source> sources = picked(layout.sources, columns);
  const Buffer no_shift(padded(std::ssize(columns)));
  const Index size = std::min(padded(design.count()), Design::kMostBlockRows);
  const BlockSource raw{std::ssize(columns), ceil_div(design.count(), size), size,
                        [&](Index block, Panels& rows) {
                          simd::pack(sources, no_shift.data(), design.rows_of(block, size), rows);
                        }};
  std::vector<ValueSurvey> parts(raw.blocks);
  for_each_block(raw, run, [&](Index block, const Panels& rows) {
    const Vector counts =
        Vector::NullaryExpr(rows.rows(), [&](Index i) { return design.copies(block * size + i); });
    Panels found(simd::kValueRows, rows.cols());
    simd::survey_values(rows, counts.data(), found);
    parts[block].values = to_matrix(found);
  });
  for (Index block = 1; block < raw.blocks; ++block) parts[0].add(parts[block]);
  all.values(Eigen::all, columns) = parts[0].values;
  return all;
}

}  // namespace

void ValueSurvey::add(const ValueSurvey& other) {
  if (values.size() == 0)
    *this = other;
  else if (other.values.size() > 0) {
    n += other.n;
    values.bottomRows(2) += other.values.bottomRows(2);
    for (Index j = 0; j < values.cols(); ++j) {
      auto own = values.col(j);
      own[simd::kHasThird] = std::max(own[simd::kHasThird], other.values(simd::kHasThird, j));
      for (const double value : other.values.col(j).head(2)) {
        if (own[simd::kSecond] == own[simd::kFirst]) own[simd::kSecond] = value;
        if (value != own[simd::kFirst] && value != own[simd::kSecond]) own[simd::kHasThird] = 1;
      }
    }
  }
}

ValueSurvey survey_values(const Design& design, const Run& run) {
  return survey_of(design, single_columns(design.layout()), run);
}

Vector steps_of(const Layout& layout, const ValueSurvey& survey) {
  Vector steps = Vector::Ones(layout.size());
  steps.head(layout.free).setZero();
  for (const Index j : single_columns(layout)) {
    const auto found = survey.values.col(j);
    const double nonzero = found[simd::kNonzero];
    // Without an intercept, 0 is a value of every column.
    const bool two_values = found[simd::kHasThird] == 0 && (layout.intercept || nonzero < survey.n);
    steps[j] = two_values               ? std::abs(found[simd::kSecond] - found[simd::kFirst])
               : 2 * nonzero < survey.n ? std::sqrt(found[simd::kNonzeroSquares] / nonzero)
                                        : 0;
  }
  return steps.isZero(0) ? Vector() : steps;
}

Vector steps_of(const Design& design, const Run& run) {
  // A mostly-zero column has no zero in so many scattered rows less than once in 10^9 times.
  constexpr Index few = 32;
  std::vector<Index> columns = single_columns(design.layout());
  if (design.count() > 2 * few && !design.layout().frequency_weights) {
    std::vector<Index> positions(few);
    for (Index i = 0; i < few; ++i) {
      const double turns = static_cast<double>(i + 1) * std::numbers::phi;
      positions[i] =
          static_cast<Index>((turns - std::floor(turns)) * static_cast<double>(design.count()));
    }
    const Matrix seen = survey_of(design.subset(positions), columns, run).values;
    std::erase_if(columns, [&](Index j) {
      return seen(simd::kHasThird, j) == 1 && seen(simd::kNonzero, j) == few;
    });
  }
  return steps_of(design.layout(), survey_of(design, std::move(columns), run));
}

}  // namespace ridgelab
