#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/numbers.h"

namespace ridgelab {

/// The indices below `count` by ascending `key(index)`. Ties keep their order.
template <class Key>
std::vector<Index> ordered_by(Index count, Key key) {
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, key);
  return order;
}

}  // namespace ridgelab
