#pragma once

#include "data/factor.h"
#include "data/layout.h"

namespace ridgelab {

/// Factors as one sparse matrix of indicators, with a column for every level. Contrasts are a
/// square matrix over the levels, which a huge factor cannot afford. A penalty on all its
/// indicators treats the levels alike as they do, and with an intercept it makes their effects sum
/// to zero.
class SparseFactors {
 public:
  /// Beside a huge factor, any penalised one with more levels than this is sparse too.
  static constexpr std::size_t kMostDenseLevels = 16;

  /// Adds `width` sources to the layout. `places` has the one that is 1 for each of the factor's
  /// codes, or a negative number if none is.
  void add(Layout& layout, const Column& factor, std::vector<Index> places, Index width);
  /// Fills in those sources, for these rows of a frame that has so many.
  void fill(Layout& layout, const std::vector<Index>& rows, Index frame_rows) const;

 private:
  struct Part {
    Column factor;
    std::vector<Index> places;
    Index first;
  };

  std::shared_ptr<SparseRows> matrix_;
  std::vector<Part> parts_;
};

}  // namespace ridgelab
