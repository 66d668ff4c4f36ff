#pragma once

#include "input.h"
#include "io/arguments.h"
#include "outputs.h"
#include "ridgelab/row_order.h"

/// The order of the rows that `lag` and `diff` follow in a formula: see R/time.R.
namespace ridgelab::r {

inline void read_order(SEXP settings, Model& model) {
  model.time = text_at(item_named(settings, "time"), 0);
  model.group = text_at(item_named(settings, "group"), 0);
  model.time_step = {cpp11::as_cpp<double>(item_named(settings, "step")),
                     cpp11::as_cpp<bool>(item_named(settings, "months"))};
}

inline SEXP call_row_order(SEXP data) {
  const Input input(data);
  Result found;
  const Roles roles = io::from_arguments<io::Request<FitOptions>>(input.arguments()).analysis.roles;
  const Model order = find_row_order(input.frame(), roles, found.notes);
  return cpp11::unwind_protect([&] {
    return make::record(
        {{"notes", make::notes(found)},
         {"settings", make::record({{"time", make::scalar(order.time)},
                                    {"group", make::scalar(order.group)},
                                    {"step", Rf_ScalarReal(order.time_step.length)},
                                    {"months", make::flag(order.time_step.months)}})}});
  });
}

inline SEXP call_earlier_rows(SEXP data, SEXP settings, SEXP steps) {
  const Input input(data);
  Model order;
  read_order(settings, order);
  const std::vector<double> rows = earlier_rows(order, input.frame(), cpp11::as_cpp<int>(steps));
  return cpp11::unwind_protect([&] { return make::numbers(rows); });
}

}  // namespace ridgelab::r
