// MacKinnon and White's (1985) HC3: the covariance of S'y is sum s s' e^2 / (1 - h)^2, in which
// each row's variance is its squared leave-one-out residual.

#include "inference/covariance.h"
#include "linalg/decompose.h"

namespace ridgelab {

RowSums gather_hc3(const FitRows& rows, BlockSource scores, const RowQuery& query, const Run& run) {
  scores.read = [&, read = scores.read, size = scores.block_rows](Index block, Panels& out) {
    read(block, out);
    BlockResiduals found(out);
    Buffer& deviations = found.residuals;
    for (Index i = 0; i < out.rows(); ++i) {
      const double copies = rows.design.copies(block * size + i);
      const double complement = 1 - found.leverages[i] / copies;
      // A row that the fit passes through says nothing of its variance, and gets the common one.
      deviations[i] = complement < kLeastComplement
                          ? std::sqrt(query.phi)
                          : deviations[i] / (std::sqrt(copies) * complement);
    }
    simd::scale_rows(out, deviations.data());
  };
  return {cross_products(scores, 1, run).front().topLeftCorner(scores.cols - 1, scores.cols - 1)};
}

Covariance hc3_covariance(const RowSums& sums, double df) {
  return {.root = square_root(sums.sums).transpose(), .df = df};
}

}  // namespace ridgelab
