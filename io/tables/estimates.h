#pragma once

#include <vector>

#include "io/tables/page.h"

/// The tables of a fit that set a method's estimates beside least squares or maximum likelihood.
namespace ridgelab::io {

bool holds_estimates(const Result& result, const Table& table);

/// When the method is itself unbiased, programs still find `unbiased` and `unbiased_std_error`, but
/// these only repeat `estimate` and `std_error`.
bool repeats_estimate(const Table& table, const Series& column);

/// Marks the cells of `estimate` that lie outside the interval in their row. False if none does.
bool mark_outside_intervals(const Table& table, std::vector<Cell>& estimates);

}  // namespace ridgelab::io
