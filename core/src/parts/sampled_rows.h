#pragma once

#include "parts/messages.h"

namespace ridgelab {

/// Keeps the rows of a stream that the first look at the residuals will want, which saves reading
/// it again.
class SampledRows {
 public:
  /// Parts come in order.
  void add(const Frame& part, const std::vector<Index>& usable_rows);
  /// Answers a request whose query is of the kind `sample`.
  [[nodiscard]] RowSums inspect(const Analysis& analysis, const PartRequest& request) const;

 private:
  std::vector<Frame> pieces_;
  /// Of the rows that are kept, among all the usable ones.
  std::vector<Index> positions_;
  Index count_ = 0;
};

}  // namespace ridgelab
