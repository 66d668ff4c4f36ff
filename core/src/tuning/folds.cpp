#include "tuning/folds.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>

#include "base/hash.h"
#include "base/text.h"

namespace ridgelab {
namespace {

constexpr int kMostFolds = 2000;

/// A random permutation that needs no table, so that any part of the data can find its own rows in
/// it: a Feistel network over the next power of two, applied until it lands in range.
class Permutation {
 public:
  Permutation(Index count, std::uint64_t seed, int purpose)
      : count_(count), bits_(std::max(4, static_cast<int>(std::bit_width(count_ - 1)))) {
    Hash hash(seed);
    for (std::uint64_t& key : keys_) key = hash.add(purpose).value() | 1;
  }

  Index operator()(Index position) const {
    const int low_bits = bits_ / 2;
    auto x = static_cast<std::uint64_t>(position);
    do {
      for (const std::uint64_t key : keys_) {
        const std::uint64_t low = x & ((std::uint64_t{1} << low_bits) - 1);
        std::uint64_t mixed = (low + key) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ mixed >> 31) * key;
        x = low << (bits_ - low_bits) | ((x >> low_bits) ^ mixed >> (64 - bits_ + low_bits));
      }
    } while (x >= count_);
    return static_cast<Index>(x);
  }

 private:
  std::uint64_t count_;
  int bits_;
  std::array<std::uint64_t, 4> keys_{};
};

std::vector<Index> shuffled(Index count, std::uint64_t seed, int purpose) {
  const Permutation permutation(count, seed, purpose);
  std::vector<Index> order(count);
  for (Index i = 0; i < count; ++i) order[i] = permutation(i);
  return order;
}

/// The positions in random order, with the classes of a binary response kept apart, so that dealing
/// them out in turn stratifies.
std::vector<Index> dealing_order(const Design& design, std::uint64_t seed, int purpose) {
  std::vector<Index> order = shuffled(design.count(), seed, purpose);
  if (design.layout().family == Family::binomial) {
    std::stable_partition(order.begin(), order.end(),
                          [&](Index position) { return design.y(position) < 0.5; });
  }
  return order;
}

/// The positions that share each value of the column, by value.
std::vector<std::vector<Index>> groups_of(const Design& design, const Column& column) {
  std::map<double, std::vector<Index>> by_value;
  for (Index i = 0; i < design.count(); ++i) by_value[column[design.rows()[i]]].push_back(i);
  if (by_value.size() < 2)
    refuse("column '{}' has one value in these rows, so it cannot divide them", column.name);
  std::vector<std::vector<Index>> groups;
  groups.reserve(by_value.size());
  for (auto& [value, members] : by_value) groups.push_back(std::move(members));
  return groups;
}

Split forward_split(const Design& design, int folds) {
  const Index n = design.count();
  const Index enough = design.layout().size() + 2;
  const Index first = std::max({n / (folds + 1), enough < n - 1 ? enough : n / 2, Index{2}});
  const Index count = std::min<Index>(folds, n - first);
  Split split{std::vector<int>(n), static_cast<int>(count) + 1, true};
  for (Index i = first; i < n; ++i)
    split.labels[i] = static_cast<int>(1 + (i - first) * count / (n - first));
  return split;
}

/// Each group, in random order, joins the fold that is smallest so far.
Split grouped_split(const std::vector<std::vector<Index>>& groups, Index rows, int folds,
                    const std::vector<Index>& order) {
  Split split{std::vector<int>(rows), static_cast<int>(std::min<Index>(folds, std::ssize(groups)))};
  std::vector<Index> sizes(split.count);
  for (const Index group : order) {
    const auto fold = std::min_element(sizes.begin(), sizes.end()) - sizes.begin();
    sizes[fold] += std::ssize(groups[group]);
    for (const Index position : groups[group]) split.labels[position] = static_cast<int>(fold);
  }
  return split;
}

template <class Test>
std::vector<Index> positions_where(const std::vector<int>& labels, Test test) {
  std::vector<Index> positions(labels.size() + 1);
  Index count = 0;
  for (Index i = 0; i < std::ssize(labels); ++i) {
    positions[count] = i;
    count += test(labels[i]) ? 1 : 0;
  }
  positions.resize(count);
  return positions;
}

}  // namespace

std::vector<Index> Split::training(int fold) const {
  return positions_where(labels, [&](int label) { return trains(label, fold); });
}

std::vector<Index> Split::held_out(int fold) const {
  return positions_where(labels, [&](int label) { return label == fold; });
}

void check_folds(const Folds& folds, Index rows) {
  if (folds.count < 2) refuse("cross-validation needs 2 folds or more, not {}", folds.count);
  if (folds.repeats < 1) refuse("cross-validation needs 1 repeat or more, not {}", folds.repeats);
  if (rows < 3) refuse("cross-validation needs 3 rows or more, and there are {}", rows);
  if (const Index in_all = std::min<Index>(folds.count, rows) * folds.repeats;
      in_all > kMostFolds) {
    refuse("{} folds are more than the limit of {}; loocv leaves out one row at a time", in_all,
           kMostFolds);
  }
}

Split random_split(Index first, Index count, Index total, int folds, std::uint64_t seed,
                   int repeat) {
  const Permutation permutation(total, seed, repeat);
  Split split{std::vector<int>(count), static_cast<int>(std::min<Index>(folds, total))};
  for (Index i = 0; i < count; ++i)
    split.labels[i] = static_cast<int>(permutation(first + i) % split.count);
  return split;
}

std::vector<Split> Splitter::operator()(const Design& design) const {
  const Index n = design.count();
  const auto groups = partition ? groups_of(design, *partition) : std::vector<std::vector<Index>>();
  const bool given = !options.given.empty();
  check_folds(given ? Folds{static_cast<int>(groups.size())} : options, n);
  if (given) {
    std::vector<Index> order(groups.size());
    std::iota(order.begin(), order.end(), 0);
    return {grouped_split(groups, n, kMostFolds, order)};
  }
  if (time_ordered && !partition) return {forward_split(design, options.count)};

  std::vector<Split> splits;
  for (int repeat = 1; repeat <= options.repeats; ++repeat) {
    if (partition) {
      splits.push_back(
          grouped_split(groups, n, options.count, shuffled(std::ssize(groups), seed, repeat)));
      continue;
    }
    if (design.layout().family != Family::binomial) {
      splits.push_back(random_split(0, n, n, options.count, seed, repeat));
      continue;
    }
    Split& split = splits.emplace_back(
        Split{std::vector<int>(n), static_cast<int>(std::min<Index>(options.count, n))});
    int turn = 0;
    for (const Index position : dealing_order(design, seed, repeat)) {
      split.labels[position] = turn;
      if (++turn == split.count) turn = 0;
    }
  }
  return splits;
}

Split Splitter::test_set(const Design& design, double share) const {
  const Index n = design.count();
  const Index size = std::max<Index>(1, std::llround(share * static_cast<double>(n)));
  Split split{std::vector<int>(n), 2};
  if (partition && options.given.empty()) {
    const auto groups = groups_of(design, *partition);
    Index taken = 0;
    for (const Index group : shuffled(std::ssize(groups), seed, 0)) {
      if (taken >= size || taken + std::ssize(groups[group]) == n) break;
      taken += std::ssize(groups[group]);
      for (const Index position : groups[group]) split.labels[position] = 1;
    }
  } else if (time_ordered) {
    std::fill(split.labels.end() - size, split.labels.end(), 1);
  } else {
    const std::vector<Index> order = dealing_order(design, seed, 0);
    for (Index i = 0; i < size; ++i) split.labels[order[(2 * i + 1) * n / (2 * size)]] = 1;
  }
  return split;
}

Splitter splitter_for(const Dataset& dataset, const Analysis& analysis) {
  const Variables& variables = dataset.variables();
  return {analysis.folds, analysis.seed, dataset.time_ordered(),
          variables.fold ? variables.fold : variables.group};
}

}  // namespace ridgelab
