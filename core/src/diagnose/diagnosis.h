#pragma once

#include "inference/inference.h"
#include "ridgelab/diagnose.h"

namespace ridgelab {

/// `diagnose`, of a data set whose factors are indicators and whose columns are all penalised.
/// `correlations` has each coefficient's with the response, if there is one. `rows` is for rows
/// that are elsewhere, which get no descriptives and no search for wild rows.
Result report_diagnosis(const Dataset& dataset, Sample& sample, const DiagnoseOptions& options,
                        Vector correlations, RowPass rows = {});

}  // namespace ridgelab
