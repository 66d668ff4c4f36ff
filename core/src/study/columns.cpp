#include "study/columns.h"

#include <fmt/format.h>

namespace ridgelab {
namespace {

std::string predictor_name(Index j) { return fmt::format("x{}", j + 1); }

}  // namespace

Frame frame_of(const Matrix& data) {
  Frame frame{.rows = data.rows(), .drop_missing = false};
  for (Index j = 0; j < data.cols(); ++j) {
    frame.columns.push_back(Column::of(j + 1 < data.cols() ? predictor_name(j) : "y",
                                       {data.col(j).begin(), data.col(j).end()}));
  }
  return frame;
}

Roles roles_of(Index p, bool intercept) {
  Roles roles{.response = "y", .time = "none", .group = "none", .intercept = intercept};
  for (Index j = 0; j < p; ++j) roles.predictors.push_back(predictor_name(j));
  return roles;
}

}  // namespace ridgelab
