#include "cli/read/totals/totals.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/read/totals/search.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

std::vector<std::size_t> number_columns(const Plan& plan) {
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < plan.columns.size(); ++j) {
    const Reading& reading = plan.columns[j];
    if (reading.kind == Column::Kind::number && !reading.name.empty()) columns.push_back(j);
  }
  return columns;
}

/// The first label of the row, or null.
const RowLabel* label_of(const ParsedRows& block, std::ptrdiff_t number) {
  const auto label = std::ranges::lower_bound(block.labels, number, {}, &RowLabel::row);
  return label != block.labels.end() && label->row == number ? &*label : nullptr;
}

TotalSearch search_rows(const TracedTable& table, bool upward, std::ptrdiff_t first_tried) {
  const std::vector<std::size_t> columns = number_columns(table.plan);
  TotalSearch search(columns.size(), first_tried);
  std::vector<double> row(columns.size());
  for (std::ptrdiff_t b = 0; b < table.blocks; ++b) {
    const ParsedRows block = table.block(upward ? table.blocks - 1 - b : b);
    for (std::ptrdiff_t step = 0; step < block.rows; ++step) {
      const std::ptrdiff_t i = upward ? block.rows - 1 - step : step;
      const double* values = block.values.get() + i * std::ssize(table.plan.columns);
      for (std::size_t j = 0; j < row.size(); ++j) row[j] = values[columns[j]];
      search.add(row, block.numbers[i], label_of(block, block.numbers[i]));
    }
  }
  return search;
}

Verdict verdict_on(const TracedTable& table, bool upward, bool labelled_only) {
  constexpr std::ptrdiff_t never = std::numeric_limits<std::ptrdiff_t>::max();
  TotalSearch search = search_rows(table, upward, labelled_only ? never : 0);
  if (!search.has_unlabelled() || search.unlabelled_hold()) return search.finish();

  const std::vector<Candidate> striking = search.striking_unlabelled();
  search = search_rows(table, upward, search.rows() - 1);
  if (search.has_unlabelled() && !search.unlabelled_hold())
    search = search_rows(table, upward, never);
  Verdict verdict = search.finish();
  for (const Candidate& candidate : striking) {
    if (std::ranges::count(verdict.proved, candidate.number, &Candidate::number) == 0)
      verdict.doubtful.push_back(candidate);
  }
  return verdict;
}

[[noreturn]] void refuse_doubtful(const Candidate& row) {
  constexpr auto remedy = "pass --totals keep if it is an observation, or --totals drop if not";
  if (row.label.empty()) {
    refuse("row {} of the file holds the sums of {} next to it, but other rows have no total; {}",
           row.number, counted(row.agreement.rows, "row"), remedy);
  }
  refuse("row {} of the file is labelled '{}', but {}; {}", row.number, row.label,
         row.agrees ? "it has too few digits to show whether it summarises other rows"
                    : "its values do not follow from the other rows",
         remedy);
}

/// Whether a row is, in a good share of its columns, more than twice as large as any other sampled.
bool stands_out(const ParsedRows& block, std::ptrdiff_t row, std::span<const std::size_t> columns,
                std::ptrdiff_t width) {
  const double* values = block.values.get();
  std::size_t filled = 0;
  std::size_t large = 0;
  for (const std::size_t j : columns) {
    const double half = std::abs(values[row * width + j]) / 2;
    if (std::isnan(half)) continue;
    ++filled;
    // A total may have a subtotal or two beside it.
    int rivals = 0;
    for (std::ptrdiff_t i = 0; i < block.rows && rivals <= 2; ++i)
      rivals += i != row && std::abs(values[i * width + j]) >= half ? 1 : 0;
    large += rivals <= 2 && half > 0 ? 1 : 0;
  }
  return large > 0 && 4 * large >= filled;
}

}  // namespace

std::vector<std::ptrdiff_t> find_totals(const TracedTable& table, const ReadOptions& options,
                                        std::vector<Note>& notes) {
  if (options.totals == "keep" || number_columns(table.plan).empty()) return {};
  const bool known = options.known.has_value();
  Verdict verdict = verdict_on(table, false, known);
  Verdict upward = verdict_on(table, true, known);
  if (std::pair(upward.proved.size(), upward.doubtful.size()) >
      std::pair(verdict.proved.size(), verdict.doubtful.size())) {
    verdict = std::move(upward);
  }
  if (options.totals == "drop") {
    verdict.proved.insert(verdict.proved.end(), verdict.doubtful.begin(), verdict.doubtful.end());
  } else if (!verdict.doubtful.empty() && !known) {
    refuse_doubtful(std::ranges::min(verdict.doubtful, {}, &Candidate::number));
  }
  if (verdict.proved.empty()) return {};

  std::ranges::sort(verdict.proved, {}, &Candidate::number);
  std::vector<std::ptrdiff_t> numbers;
  std::vector<std::string> rows;
  for (const Candidate& row : verdict.proved) {
    numbers.push_back(row.number);
    rows.push_back(row.label.empty() ? std::to_string(row.number)
                                     : fmt::format("{} ('{}')", row.number, row.label));
  }
  const bool one = rows.size() == 1;
  notes.push_back(
      {"rows_skipped",
       fmt::format("Skipped {} {} of the file, which {} other rows; --totals keep would use {}.",
                   one ? "row" : "rows", listed(rows, 4), one ? "summarises" : "summarise",
                   one ? "it" : "them")});
  return numbers;
}

bool may_hold_totals(const ParsedRows& head, const ParsedRows& tail, std::span<const Tally> tallies,
                     const Plan& plan) {
  // A word such as "SD" or "average" that recurs in its column is a category.
  for (const Tally& tally : tallies) {
    for (std::size_t i = 1; i < summary_count; ++i) {
      const std::ptrdiff_t count = tally.summaries.at(i);
      if (says_total(static_cast<Summary>(i)) ? count > 0 : count == 1) return true;
    }
  }
  const std::vector<std::size_t> columns = number_columns(plan);
  const std::ptrdiff_t width = std::ssize(plan.columns);
  if (head.rows == 0 || tail.rows == 0 || stands_out(head, 0, columns, width) ||
      stands_out(tail, tail.rows - 1, columns, width)) {
    return true;
  }
  const auto shows_groups = [&](const ParsedRows& block, bool upward) {
    TotalSearch search = search_rows({1, [&](std::ptrdiff_t) { return block; }, plan}, upward, 0);
    double digits = 0;
    for (const Candidate& row : search.finish().proved) digits += row.agreement.digits;
    return digits >= digits_unlabelled;
  };
  return shows_groups(head, false) || shows_groups(tail, true);
}

}  // namespace ridgelab::cli
