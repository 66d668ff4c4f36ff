#pragma once

#include "multinomial/newton.h"
#include "tuning/cross_validation.h"

// Choosing k for a multinomial model. Each k here is the penalty on the slopes of Z.
namespace ridgelab::multinomial {

/// The k that minimises the catalogue's `reml`, or `with_prior` its `auto` for a binary response.
/// Their sums run over the eigenvalues of the information in all the classes.
double k_by_criterion(Path& path, bool with_prior);

/// The k with the least held-out deviance, or the greatest within one standard error of that.
/// `relative` gives the factor by which a training set's penalty exceeds the whole sample's.
double k_by_folds(const Likelihood& whole, const CrossValidation& folds, bool one_error,
                  const std::function<double(const Sample&)>& relative);

}  // namespace ridgelab::multinomial
