#include "ridgelab/row_order.h"

#include <numeric>

#include "data/roles.h"
#include "ridgelab/text.h"

namespace ridgelab {
namespace {

/// The lag of this column says which row each row goes back to. Its values lie halfway between
/// whole numbers and below zero, so that they are taken for neither a time nor a unit.
Frame with_row_marks(Frame data) {
  std::vector<double> marks(data.rows);
  std::iota(marks.rbegin(), marks.rend(), -0.5 - static_cast<double>(data.rows));
  data.columns.push_back(Column::of("(row)", std::move(marks)));
  data.drop_missing = true;
  return data;
}

}  // namespace

Model find_row_order(const Frame& data, const Roles& roles, std::vector<Note>& notes) {
  const Analysis analysis{
      .roles = {.predictors = {"lag(`(row)`)"}, .time = roles.time, .group = roles.group}};
  const Variables found = assign_roles(with_row_marks(data), analysis, notes);
  return {.time = found.time ? found.time->name : "",
          .time_step = found.time_step,
          .group = found.group ? found.group->name : ""};
}

std::vector<double> earlier_rows(const Model& order, const Frame& data, int steps) {
  // The mark of row number i is -0.5 - i, so this model predicts the number of the earlier row.
  Model model = order;
  model.terms = {{.name = fmt::format("lag(`(row)`, {})", steps), .computed = true}};
  model.intercept = true;
  model.coefficients = {-0.5, -1};
  return predict(model, with_row_marks(data)).table("predictions").numbers("predictions");
}

}  // namespace ridgelab
