#include "cli/read/table/block.h"

#include <sys/mman.h>

#include <new>
#include <utility>

#include "cli/read/cells/unicode.h"
#include "cli/read/limits.h"

namespace ridgelab::cli {

std::shared_ptr<double> uninitialized_values(std::ptrdiff_t count) {
  require_memory(static_cast<double>(count) * sizeof(double));
  const std::size_t size = count * sizeof(double);
  // Huge pages save most of the faults that filling a large table would take.
  constexpr std::size_t huge_page = 2 * megabyte;
  const bool large = size >= 2 * huge_page;
  const auto alignment = static_cast<std::align_val_t>(large ? huge_page : alignof(double));
  void* memory = ::operator new(size, alignment);
#ifdef MADV_HUGEPAGE
  if (large) madvise(memory, size, MADV_HUGEPAGE);
#endif
  return {static_cast<double*>(memory),
          [alignment](double* values) { ::operator delete(values, alignment); }};
}

ColumnScan::ColumnScan(const Reading& reading, const ReadOptions& options, std::ptrdiff_t chunk)
    : mark_(reading.other ? ',' : '.'), reading_(&reading), options_(&options), chunk_(chunk) {}

double ColumnScan::add(const RawCell& cell, std::ptrdiff_t row) {
  if (cell.empty()) return no_value;
  const bool as_text = reading_->kind == Column::Kind::text;
  auto entry = cell.type == RawCell::Type::text ? entries_.find(cell.text) : entries_.end();
  if (entry == entries_.end()) {
    Meaning meaning = interpret(cell, options_->missing);
    if (meaning.form == Form::missing) {
      if (!is_level(cell)) return no_value;
      meaning.form = Form::word;
    }
    record(meaning, cell, row);
    if (!as_text && !is_word(meaning.form)) {
      if (is_year_span(meaning.form)) ++tally_.spellings[cell.spelling()];
      ++tally_.counts.at(static_cast<std::size_t>(meaning.form));
      return reading_->other ? meaning.other : meaning.usual;
    }
    const auto code = static_cast<double>(entries_.size());
    entry = entries_.try_emplace(cell.spelling(), SpellingCount{meaning.form, code, 0}).first;
  }
  ++entry->second.count;
  if (labels_ != nullptr) {
    if (const Summary summary = summary_of(cell.text); summary != Summary::none)
      labels_->push_back({row, summary, std::string(cell.text)});
  }
  return as_text ? entry->second.code : no_value;
}

/// Whether the caller knows that a cell such as "NA" is not a missing value.
bool ColumnScan::is_level(const RawCell& cell) const {
  const KnownColumn* known = reading_->known;
  if (known == nullptr || cell.type != RawCell::Type::text) return false;
  return known->kind == KnownColumn::Kind::identifier ||
         std::ranges::find(known->levels, cell.text) != known->levels.end();
}

/// Where the columns are known, only a word that its column cannot hold can mark a total.
Summary ColumnScan::summary_of(std::string_view word) const {
  const Summary summary = summary_named(word);
  if (summary == Summary::none || !options_->known) return summary;
  return reading_->known == nullptr || is_level({.text = word}) ? Summary::none : summary;
}

void ColumnScan::record(const Meaning& meaning, const RawCell& cell, std::ptrdiff_t row) {
  const Form form = meaning.form;
  const auto example = [&] { return Example{chunk_, row, excerpt(cell.spelling())}; };
  if (!tally_.examples.contains(form)) tally_.examples.emplace(form, example());
  if (!is_number(form) && form != Form::quantity) return;
  if (!tally_.units.contains(meaning.unit)) tally_.units.emplace(meaning.unit, example());

  if (reading_->kind != Column::Kind::number || !meaning.unit.empty() ||
      !options_->missing.empty()) {
    return;
  }
  const auto admit = [&](Form plain, Form with_comma) {
    if (form == (reading_->other ? with_comma : plain))
      familiar_ |= 1U << static_cast<unsigned>(plain);
  };
  admit(Form::whole, Form::whole);
  admit(Form::point, Form::comma);
  admit(Form::point_or_group, Form::comma_or_group);
}

Tally ColumnScan::finish(std::vector<std::string>& spellings) {
  // Only the total of the numbers matters, and whether each form occurs.
  if (plain_ > 0)
    tally_.counts.at(static_cast<std::size_t>(tally_.examples.begin()->first)) += plain_;
  const bool as_text = reading_->kind == Column::Kind::text;
  spellings.resize(as_text ? entries_.size() : 0);
  for (const auto& [text, entry] : entries_) {
    std::string spelling = composed(text);
    tally_.counts.at(static_cast<std::size_t>(entry.form)) += entry.count;
    tally_.summaries.at(static_cast<std::size_t>(summary_of(text))) += entry.count;
    if ((is_word(entry.form) || is_year_span(entry.form)) &&
        tally_.spellings.size() <= Tally::most_spellings) {
      tally_.spellings[spelling] += entry.count;
    }
    if (as_text) spellings[static_cast<std::size_t>(entry.code)] = std::move(spelling);
  }
  Tally total;
  total.merge(tally_);
  return total;
}

BlockScan::BlockScan(const Plan& plan, const ReadOptions& options, std::ptrdiff_t most_rows,
                     const ScanOptions& scan)
    : scan_(scan), keeps_places_(options.known) {
  block.values = uninitialized_values(most_rows * std::ssize(plan.columns));
  columns.reserve(plan.columns.size());
  for (const Reading& reading : plan.columns) {
    ColumnScan& column = columns.emplace_back(reading, options, scan.chunk);
    if (scan.traced) column.trace(block.labels);
  }
}

void BlockScan::pass_row(std::ptrdiff_t number) {
  if (!keeps_places_) return;
  std::fill_n(next_row(), columns.size(), no_value);
  keep_row(number);
}

void BlockScan::add_row(std::span<const RawCell> cells, std::ptrdiff_t number) {
  if (is_total(number)) return pass_row(number);
  double* values = next_row();
  for (std::size_t j = 0; j < cells.size(); ++j) values[j] = columns[j].add(cells[j], number);
  keep_row(number);
}

std::vector<Tally> BlockScan::finish() {
  std::vector<Tally> tallies;
  tallies.reserve(columns.size());
  for (ColumnScan& column : columns)
    tallies.push_back(column.finish(block.spellings.emplace_back()));
  return tallies;
}

}  // namespace ridgelab::cli
