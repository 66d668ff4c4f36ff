#include <array>
#include <cmath>
#include <utility>

#include "cli/read/limits.h"
#include "cli/read/table/block.h"
#include "cli/read/table/known.h"
#include "cli/read/totals/totals.h"
#include "ridgelab/parallel.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

/// Sorts the levels of a text column, and makes each block's values index them.
std::vector<std::string> share_levels(std::span<ParsedRows> blocks, const Plan& plan,
                                      std::size_t j) {
  const auto& aliases = plan.columns[j].aliases;
  std::optional<KnownLevels> known;
  if (const KnownColumn* column = plan.columns[j].known) known.emplace(column->levels);
  std::vector<std::pair<std::string*, double*>> spellings;
  std::vector<std::vector<double>> codes;
  for (ParsedRows& block : blocks) {
    double* code = codes.emplace_back(block.spellings[j].size(), no_value).data();
    for (std::string& spelling : block.spellings[j]) {
      if (const auto alias = aliases.find(spelling); alias != aliases.end())
        spelling = alias->second;
      if (known) spelling = known->level_of(spelling).value_or("");
      if (!spelling.empty()) spellings.emplace_back(&spelling, code);
      ++code;
    }
  }
  std::sort(spellings.begin(), spellings.end(),
            [](const auto& a, const auto& b) { return *a.first < *b.first; });

  std::vector<std::string> levels;
  for (const auto& [spelling, code] : spellings) {
    if (levels.empty() || levels.back() != *spelling) levels.push_back(std::move(*spelling));
    *code = static_cast<double>(levels.size() - 1);
  }
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    double* values = blocks[b].values.get();
    for (std::ptrdiff_t row = 0; row < blocks[b].rows; ++row) {
      double& value = values[row * plan.columns.size() + j];
      if (!std::isnan(value)) value = codes[b][static_cast<std::size_t>(value)];
    }
  }
  return levels;
}

/// Describes the columns of `values`, in which column j starts at `j * spacing`.
Frame describe(std::span<ParsedRows> blocks, const Plan& plan,
               const std::shared_ptr<const void>& values, std::ptrdiff_t spacing,
               std::ptrdiff_t stride) {
  Frame frame;
  for (const ParsedRows& block : blocks) frame.rows += block.rows;
  for (std::size_t j = 0; j < plan.columns.size(); ++j) {
    const Reading& reading = plan.columns[j];
    if (reading.name.empty()) continue;
    Column& column = frame.columns.emplace_back(Column{
        .name = reading.name,
        .kind = reading.kind,
        .values = static_cast<const double*>(values.get()) + (frame.rows > 0 ? j * spacing : 0),
        .stride = stride,
        .fault = reading.fault,
        .owner = values});
    if (column.has_levels()) column.levels = share_levels(blocks, plan, j);
  }
  return frame;
}

}  // namespace

Frame view(ParsedRows block, const Plan& plan) {
  return describe({&block, 1}, plan, block.values, 1, std::ssize(plan.columns));
}

Frame stack(std::vector<ParsedRows> blocks, const Plan& plan, const Run& run) {
  const std::ptrdiff_t width = std::ssize(plan.columns);
  std::vector<std::ptrdiff_t> starts{0};
  for (const ParsedRows& block : blocks) starts.push_back(starts.back() + block.rows);
  const std::ptrdiff_t rows = starts.back();
  if (rows == 0) refuse("the table has column names but no rows");

  const auto values = uninitialized_values(rows * width);
  Frame frame = describe(blocks, plan, values, rows, 1);
  parallel_for({.threads = run.threads}, std::ssize(blocks), [&](std::ptrdiff_t b, int) {
    constexpr std::ptrdiff_t tile = 64;  // Rows that stay in cache while they are transposed.
    const ParsedRows block = std::move(blocks[b]);
    const double* from = block.values.get();
    double* to = values.get() + starts[b];
    for (std::ptrdiff_t first = 0; first < block.rows; first += tile) {
      const std::ptrdiff_t last = std::min(first + tile, block.rows);
      for (std::ptrdiff_t j = 0; j < width; ++j) {
        for (std::ptrdiff_t i = first; i < last; ++i) to[j * rows + i] = from[i * width + j];
      }
    }
  });
  return frame;
}

Data tabulate(const std::vector<std::string>& names, std::ptrdiff_t rows,
              const ReadOptions& options, const std::function<void(BlockScan&)>& fill) {
  require_columns(names.size());
  constexpr std::array<std::ptrdiff_t, 1> one_chunk{};
  std::optional<std::vector<std::ptrdiff_t>> totals;
  std::vector<Note> notes;
  for (Plan guess{.columns = std::vector<Reading>(names.size())};;) {
    BlockScan scan(guess, options, rows,
                   totals ? ScanOptions{.totals = *totals} : ScanOptions{.traced = true});
    fill(scan);
    Plan plan = make_plan(scan.finish(), {names, options, 0, one_chunk});
    bool settled = plan.converts_like(guess);
    if (settled && !totals) {
      totals = find_totals({1, [&](std::ptrdiff_t) { return scan.block; }, plan}, options, notes);
      settled = totals->empty();
    }
    if (settled) {
      notes.insert(notes.end(), plan.notes.begin(), plan.notes.end());
      return {stack({std::move(scan.block)}, plan, options.run), notes};
    }
    guess = std::move(plan);
  }
}

}  // namespace ridgelab::cli
