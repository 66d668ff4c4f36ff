#include "data/layout.h"

#include <algorithm>
#include <cmath>

#include "linalg/coded_columns.h"
#include "ridgelab/text.h"

namespace ridgelab {

simd::Source Layout::view(const Column& column) {
  if (column.owner && (owned.empty() || owned.back() != column.owner))
    owned.push_back(column.owner);
  return {column.values, column.stride};
}

void Layout::add_factor(const Column& column, Matrix values) {
  factors.push_back({std::ssize(sources), std::make_shared<const Matrix>(std::move(values))});
  simd::Source source = view(column);
  for (const auto lookup : factors.back().values->colwise()) {
    source.lookup = lookup.data();
    sources.push_back(source);
  }
}

simd::Source Layout::ones() {
  static constexpr double one = 1;
  return {&one};
}

simd::Source Layout::zeros() {
  static constexpr double zero = 0;
  return {&zero};
}

void Layout::add_cache_lines(std::span<const Index> rows, std::vector<const double*>& lines) const {
  if (rows.empty()) return;
  const auto more = [&](Index count) {
    lines.resize(lines.size() + count);
    return &*(lines.end() - count);
  };
  for (std::size_t first = 0, end = 0; first < held.size(); first = end) {
    const simd::Source& source = held[first];
    // Columns that lie side by side, or a factor's, which all read the same codes.
    Index width = 1;
    for (end = first + 1; end < held.size() && held[end].stride == source.stride; ++end) {
      if (held[end].values == source.values + width && source.stride > width)
        ++width;
      else if (held[end].values != source.values)
        break;
    }
    const Index span = rows.back() - rows.front();
    const bool dense = source.stride == 1 ? span < 2 * std::ssize(rows)
                                          : span < std::ssize(rows) && source.stride < width + 4;
    if (dense && span >= 0 && source.stride > 0) {
      const Index cells = span * source.stride + width;
      const double** line = more(ceil_div(cells, kWide));
      const double* from = source.values + rows.front() * source.stride;
      for (Index at = 0; at < cells; at += kWide) *line++ = from + at;
    } else if (width >= kWide / 2) {
      const double** line = more(std::ssize(rows) * ceil_div(width, kWide));
      for (const Index row : rows) {
        const double* from = source.values + row * source.stride;
        for (Index j = 0; j < width; j += kWide) *line++ = from + j;
      }
    }
  }
}

void Layout::choose_shift(std::span<const Index> rows) {
  constexpr Index most = 32;
  constexpr double smallest = 1e-130;
  shift.assign(padded(std::ssize(sources)), 0);
  std::vector<double> sizes(sources.size());
  const Index count = std::min(most, std::ssize(rows));
  double total = 0;
  for (Index i = 0; i < count; ++i) {
    const Index row = rows[i * std::ssize(rows) / count];
    const double weight = weights.values == nullptr ? 1 : weights[row];
    total += weight;
    const double share = weight / total;
    for (Index j = intercept ? 1 : 0, last = size(); j <= last; ++j) {
      const double value = sources[j][row];
      if (intercept) shift[j] += share * (value - shift[j]);
      sizes[j] = std::max(sizes[j], std::abs(value));
    }
  }
  if (!linear()) shift[size()] = 0;
  for (Index j = 0; j <= size(); ++j) {
    if (sizes[j] == 0 || sizes[j] >= smallest) continue;
    const auto tiny = [&](Index row) { return std::abs(sources[j][row]) < smallest; };
    if (std::all_of(rows.begin(), rows.end(), tiny))
      no_estimate("column '{}' is too small to square, at about {:.0e}; change its units", names[j],
                  sizes[j]);
  }
}

void Layout::plan_blocks(Index rows) {
  std::vector<Contrasts> large;
  std::vector<bool> left_out(sources.size());
  for (const Contrasts& factor : factors) {
    if (factor.values->cols() < 2 * kWide) continue;
    large.push_back(factor);
    std::fill_n(left_out.begin() + factor.first, factor.values->cols(), true);
  }
  // Leaving columns out saves their cross-products, and costs two products of the square.
  const auto cols = static_cast<double>(sources.size());
  const auto kept = static_cast<double>(std::count(left_out.begin(), left_out.end(), false));
  if (static_cast<double>(rows) * (cols * cols - kept * kept) <= 8 * cols * cols * cols) {
    held = sources;
    held_shift = shift;
    return;
  }

  held = {ones()};
  held_shift = {0};
  std::vector<LevelCodes> codes;
  Index places = padded(static_cast<Index>(kept) + (intercept ? 0 : 1));
  std::ranges::stable_sort(large, {},
                           [](const Contrasts& factor) { return factor.values->rows(); });
  for (const auto& [first, values] : large) {
    codes.push_back({{sources[first].values, sources[first].stride}, places});
    places += values->rows();
  }
  Matrix map = Matrix::Zero(places, size() + 1);
  if (intercept) map(0, 0) = 1;
  for (Index j = intercept ? 1 : 0; j <= size(); ++j) {
    if (left_out[j]) continue;
    map(std::ssize(held), j) = 1;
    held.push_back(sources[j]);
    held_shift.push_back(shift[j]);
  }
  held_shift.resize(padded(std::ssize(held)));
  for (std::size_t i = 0; i < large.size(); ++i) {
    const auto& [first, values] = large[i];
    map.block(codes[i].first, first, values->rows(), values->cols()) =
        values->rowwise() - Eigen::RowVectorXd::Map(&shift[first], values->cols());
  }
  implicit = coded_columns(std::move(codes), std::move(map));
}

}  // namespace ridgelab
