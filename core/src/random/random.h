#pragma once

#include <array>
#include <cstdint>

#include "ridgelab/family.h"
#include "simd/kernel.h"
#include "simd/lanes.h"

// Random numbers from Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011). Each is a function of the
// key, the replication, its purpose and its place, and so of nothing else.
namespace ridgelab::simd {

enum class Purpose : std::uint32_t {
  predictors,
  diagonal,
  errors,
  contamination,
  beta,
  means,
  basis,
  subset
};

struct Stream {
  std::uint64_t key;
  /// That of the first lane.
  std::int64_t replication;
  Purpose purpose;
};

/// One raw block, for checking against published answers.
extern const Kernel<std::array<std::uint32_t, 4>(std::array<std::uint32_t, 4> counter,
                                                 std::uint64_t key)>
    philox;

/// Standard normals in the first `cols` columns.
extern const Kernel<void(const Stream& stream, Index cols, Lanes& out)> draw_normals;

/// The upper triangular T for which T'T is Wishart with identity scale (Bartlett 1933).
extern const Kernel<void(const Stream& stream, double df, Lanes& out)> draw_bartlett;

/// A chi-squared variable in each cell.
extern const Kernel<void(const Stream& stream, double df, Lanes& out)> draw_chi_squared;

/// The errors of a linear model. All but outliers have variance 1, where they have one.
struct ErrorLaw {
  enum class Kind { normal, t, skewed, heteroscedastic, ar1, outliers };
  Kind kind = Kind::normal;
  double first = 0;
  double second = 0;
};

/// Fills the last column. Heteroscedastic errors have a log variance of `first` times column 0,
/// plus `second`.
extern const Kernel<void(const Stream& stream, const ErrorLaw& law, Lanes& rows)> draw_errors;

/// Puts 1 in `count` rows, chosen at random, and 0 in the rest.
extern const Kernel<void(const Stream& stream, Index count, Lanes& out)> draw_subset;

/// The response of a GLM, given its linear predictor less `intercept`.
struct ResponseLaw {
  Family family;
  double intercept = 0;
  /// A family that fixes its dispersion ignores this. With a shape, it is 1 over that.
  double dispersion = 1;
  /// A binary response is the share of events among this many.
  double trials = 1;
};

/// The linear predictor is the intercept, plus the first columns of `x` times `beta`, plus any
/// `offsets`.
extern const Kernel<void(const Stream& stream, const ResponseLaw& law, const Lanes& x,
                         const Lanes& beta, const Lanes* offsets, Lanes& y)>
    draw_response;

}  // namespace ridgelab::simd
