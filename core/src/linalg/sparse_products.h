#pragma once

#include <cstdint>
#include <vector>

#include "simd/kernel.h"
#include "simd/panels.h"

// The row-by-row arithmetic of linalg/sparse_columns.cpp.
namespace ridgelab::simd {

/// A sparse block F, in compressed rows whose columns ascend.
struct BlockEntries {
  std::vector<Index> starts;
  std::vector<std::int32_t> columns;
  Scratch values;
};

/// Adds F B to `out`.
extern const Kernel<void(const BlockEntries& f, const Panels& b, Panels& out)> add_sparse_product;

/// Adds F'D to the first columns of `sums`, and F'F to its lower triangle.
extern const Kernel<void(const BlockEntries& f, const Panels& d, Panels& sums)> add_outer_products;

}  // namespace ridgelab::simd
