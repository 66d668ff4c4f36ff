#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ridgelab::cli {

/// What a row's label says that the row is. A label only suggests: the values have to bear it out.
enum class Summary : std::uint8_t {
  none,
  total,        ///< "Total", "Grand total", "Sum"
  subtotal,     ///< "Subtotal", "North subtotal"
  named_total,  ///< "North Total", but also "Total Recall"
  all,          ///< "All regions", "Overall"
  mean,
  median,
  sd,
  least,
  most,
  count,
};
constexpr auto summary_count = static_cast<std::size_t>(Summary::count) + 1;

constexpr bool says_total(Summary summary) {
  return summary >= Summary::total && summary <= Summary::named_total;
}

Summary summary_named(std::string_view text);

struct RowLabel {
  /// The row's number in its block's part of the file.
  std::ptrdiff_t row = 0;
  Summary summary = Summary::none;
  std::string text;
};

}  // namespace ridgelab::cli
