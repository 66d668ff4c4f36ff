#include "io/tables/abridge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/tables/headings.h"

namespace ridgelab::io {
namespace {

constexpr std::size_t kMostScreenRows = 20;
constexpr std::size_t kMostScreenColumns = 15;

Table worst_terms(const Table& terms) {
  // A factor's GVIF grows with its levels, so it is compared level for level.
  const std::vector<double>& vifs =
      terms.numbers(terms.find("vif_per_df") == nullptr ? "vif" : "vif_per_df");
  std::vector<std::size_t> rows(vifs.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, std::greater(),
                           [&](std::size_t row) { return std::fmax(vifs[row], 0); });
  rows.resize(std::min(rows.size(), kMostScreenRows));

  Table worst{terms.name, fmt::format("{}: the worst {} of {} terms", title_of(terms), rows.size(),
                                      terms.rows())};
  for (const Series& all : terms.columns) {
    Series& some = worst.columns.emplace_back(Series{.name = all.name, .kind = all.kind});
    for (const std::size_t row : rows) {
      if (all.kind == Series::Kind::text) {
        some.texts.push_back(all.texts[row]);
      } else {
        some.numbers.push_back(all.numbers[row]);
      }
    }
  }
  return worst;
}

}  // namespace

Abridged abridged(const Result& result) {
  Abridged brief{{.kind = result.kind,
                  .verdict = result.verdict,
                  .facts = result.facts,
                  .notes = result.notes}};
  for (const Table& table : result.tables) {
    if (table.name == "dependences") continue;
    const bool large = table.rows() > kMostScreenRows || table.columns.size() > kMostScreenColumns;
    if (result.kind == Result::Kind::diagnosis && large) {
      brief.incomplete.push_back(table.name);
      if (table.name == "terms") brief.result.tables.push_back(worst_terms(table));
    } else {
      brief.result.tables.push_back(table);
    }
  }
  return brief;
}

}  // namespace ridgelab::io
