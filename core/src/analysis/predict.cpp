#include <array>
#include <cmath>

#include "analysis/encode.h"
#include "analysis/shared.h"
#include "base/distributions.h"
#include "base/text.h"

namespace ridgelab {
namespace {

/// A model's flat values as columns over its coefficients.
Matrix as_columns(const std::vector<double>& values, Index size) {
  return Eigen::Map<const Matrix>(values.data(), size, std::ssize(values) / size);
}

/// The length of each row of the design times a matrix.
Buffer row_lengths(const Design& design, const Matrix& right, const Run& run) {
  const BlockSource source = times(design.blocks(), right);
  Buffer squares(padded(design.count()));
  for_each_block(source, run, [&](Index block, const Panels& image) {
    simd::row_squares(image, &squares[block * source.block_rows]);
  });
  for (double& square : squares) square = std::sqrt(square);
  return squares;
}

/// The two ends of each row's interval for the linear predictor, offset left out.
std::array<Buffer, 2> band(const Model& model, const Frame& data, const PredictOptions& options) {
  if (model.interval_factor.empty())
    refuse("this model has no intervals; the notes of its fit say why");
  if (options.interval == Band::prediction && model.family != Family::gaussian) {
    refuse("prediction intervals are for linear models; a {} model has confidence intervals",
           name_of(model.family));
  }
  const Index size = std::ssize(model.coefficients);
  const Design design = encode(model, data, model.centers, nullptr, options.run);
  const double multiplier = interval_multiplier(options.level, model.degrees_of_freedom);
  const Buffer errors = row_lengths(design, as_columns(model.interval_factor, size), options.run);
  const Buffer center = design.times(as_columns(model.interval_coefficients, size), options.run);
  std::array<Buffer, 2> ends{center, center};
  for (Index i = 0; i < design.count(); ++i) {
    const double error = options.interval == Band::prediction
                             ? std::hypot(errors[i], std::sqrt(model.dispersion))
                             : errors[i];
    ends[0][i] -= multiplier * error;
    ends[1][i] += multiplier * error;
  }
  if (model.null_space.empty()) return ends;

  const Matrix null = as_columns(model.null_space, size);
  const Buffer outside = row_lengths(design, null, options.run);
  const Vector weights = null.rowwise().norm();
  const Buffer scale = row_lengths(design, weights.asDiagonal(), options.run);
  const double floor = weights.dot(as_columns(model.centers, size).col(0).cwiseAbs());
  for (Index i = 0; i < design.count(); ++i) {
    if (outside[i] > 1e-6 * scale[i] + 1e-11 * floor) ends[0][i] = ends[1][i] = kNaN;
  }
  return ends;
}

}  // namespace

Result predict(const Model& model, const Frame& data, const PredictOptions& options) {
  const Design design = encode(model, data, {}, nullptr, options.run);
  const auto missing = [&](std::string name) {
    return Series{.name = std::move(name), .numbers = std::vector<double>(data.rows, kNaN)};
  };
  // Turns some linear predictors, from position `first` on, into predictions.
  const auto fill = [&](Series& series, Index first, double* eta, Index count) {
    for (Index i = 0; i < count && !model.offset.empty(); ++i) eta[i] += design.offset(first + i);
    if (!options.link && model.family != Family::gaussian)
      simd::invert_link(model.family, eta, count);
    const Index* rows = design.rows().data() + first;
    for (Index i = 0; i < count; ++i) series.numbers[rows[i]] = eta[i];
  };

  Result result;
  result.facts.extend({{"n", data.rows}, {"response", model.response}, {"method", model.method}});
  Table& table =
      result.tables.emplace_back(Table{"predictions", "Predictions", Table::Shape::columns});
  Series& predictions = table.columns.emplace_back(missing("predictions"));
  const BlockSource source = design.blocks();
  const BlockVector x(source, as_columns(model.coefficients, std::ssize(model.coefficients)));
  for_each_block(source, options.run, [&](Index block, const Panels& rows) {
    std::array<double, Design::kMostBlockRows> eta;
    x.multiply(source, block, rows, eta.data());
    if (!std::isfinite(Vector::Map(eta.data(), rows.rows()).sum())) design.refuse_bad_value();
    fill(predictions, block * source.block_rows, eta.data(), rows.rows());
  });
  if (options.interval != Band::none) {
    auto [lower, upper] = band(model, data, options);
    fill(table.columns.emplace_back(missing("lower")), 0, lower.data(), design.count());
    fill(table.columns.emplace_back(missing("upper")), 0, upper.data(), design.count());
    result.facts.extend({{"intervals", name_of(model.intervals)}, {"level", options.level}});
  }
  if (design.count() < data.rows) {
    result.notes.push_back(
        {"rows_missing", fmt::format("No prediction for {} with a missing value.",
                                     counted(data.rows - design.count(), "row"))});
  }
  return result;
}

}  // namespace ridgelab
