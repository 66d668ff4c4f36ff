#pragma once

#include "cli/read/labelled/dataset.h"
#include "cli/read/read.h"

namespace ridgelab::cli {

/// Makes a column of codes a factor whose levels are their labels, in the order of the codes, which
/// it keeps. Numbers with only some values labelled, such as the two ends of a scale, stay numbers.
/// `known` is what the caller says of the column, or null.
void apply_labels(Column& column, std::ptrdiff_t rows, const LabelSet& labels,
                  const KnownColumn* known);

}  // namespace ridgelab::cli
