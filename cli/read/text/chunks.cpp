#include "cli/read/text/chunks.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "cli/read/cells/unicode.h"
#include "cli/read/totals/totals.h"
#include "ridgelab/parallel.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

/// Ends a pass over the chunks at one that could not be parsed. `check_rows` finds out why.
struct Interruption : std::exception {};

}  // namespace

Chunks::Chunks(Bytes bytes, ReadOptions options, std::size_t chunk_size)
    : bytes_(std::move(bytes)), options_(std::move(options)), chunk_size_(chunk_size) {
  if (!options_.encoding.empty()) {
    decode(options_.encoding);
  } else if (const std::string head =
                 bytes_.read(0, sample_end(bytes_, 0, std::max(options_.header, 0)));
             !is_utf8(head)) {
    guess_encoding_from(head);
  }
  start();
}

void Chunks::decode(const std::string& encoding) {
  bytes_ = to_utf8(bytes_, encoding);
  decoded_ = true;
}

void Chunks::guess_encoding_from(std::string_view sample) {
  if (decoded_) refuse("the file holds bytes that are not text; try another --encoding");
  const std::string encoding = guess_encoding(sample);
  decode(encoding);
  if (encoding.starts_with("UTF")) return;
  encoding_notes_.push_back(
      {"encoding",
       fmt::format("The file was read as {}. If letters look wrong, pass --encoding.", encoding)});
}

/// Each chunk has a cost for every column, which a wide table spreads over larger chunks.
std::size_t Chunks::spacing() const {
  return chunk_size_ * std::clamp<std::size_t>(sketch_.header.names.size() / 250, 1, 16);
}

void Chunks::start() {
  sketch_ = sketch_text(bytes_, options_);
  cuts_ = {sketch_.begin};
  do {
    cuts_.push_back(std::min(line_start(bytes_, cuts_.back() + spacing()), sketch_.end));
  } while (cuts_.back() < sketch_.end);
  cut_exactly_ = false;
  forget();

  plan_ = {.columns = std::vector<Reading>(sketch_.header.names.size())};
  const std::size_t end = std::min(sample_end(bytes_, sketch_.begin), sketch_.end);
  const Piece sample = parse(sketch_.begin, end, {});
  plan_ = plan_for(sample.tallies);
  cells_per_byte_ = static_cast<double>(sample.block.rows * plan_.columns.size()) /
                    static_cast<double>(end - sketch_.begin + 1);
}

/// Follows the quotes through the whole file, which only one thread can do.
void Chunks::cut_between_rows() {
  cuts_ = {sketch_.begin};
  std::string buffer;
  for (std::size_t size = spacing(); cuts_.back() < sketch_.end;) {
    const std::size_t end = std::min(line_start(bytes_, cuts_.back() + size), sketch_.end);
    Fields fields(bytes_, cuts_.back(), end, sketch_.delimiter, buffer);
    std::size_t cut = cuts_.back();
    while (!fields.done() && fields.stop != Fields::Stop::open_quote) {
      fields.next();
      if (fields.stop == Fields::Stop::line_end) cut = std::min(fields.offset(), end);
    }
    if (cut == cuts_.back() && end < sketch_.end && size < longest_row) {
      size *= 2;
      continue;
    }
    // A quote that never closes is left for the parser to report.
    const bool stuck = cut == cuts_.back();
    cuts_.push_back(stuck ? end : cut);
    if (stuck) break;
    size = spacing();
  }
  cut_exactly_ = true;
  forget();
}

void Chunks::forget() {
  outcomes_.assign(count(), {});
  tallies_.assign(sketch_.header.names.size(), {});
}

Piece Chunks::parse(std::size_t begin, std::size_t end, const ScanOptions& scan) const {
  thread_local std::string buffer;
  Fields fields(bytes_, begin, end, sketch_.delimiter, buffer);
  return parse_piece(fields, sketch_, plan_, options_, scan);
}

ParsedRows Chunks::parse_and_record(std::ptrdiff_t index) {
  ScanOptions scan{.chunk = index};
  if (!totals_.empty()) scan.totals = totals_[index];
  Piece piece = parse(cuts_[index], cuts_[index + 1], scan);
  const std::lock_guard guard(evidence_lock_);
  if (outcomes_[index].end == Outcome::End::unread) {
    outcomes_[index] = piece.outcome;
    for (std::size_t j = 0; j < tallies_.size(); ++j) tallies_[j].merge(piece.tallies[j]);
  }
  if (piece.outcome.end != Outcome::End::complete) throw Interruption();
  return std::move(piece.block);
}

/// Reads the chunks that are unread, and refuses the file's first bad row. Returns false if the
/// file had to be cut or decoded anew.
bool Chunks::check_rows() {
  try {
    parallel_for({.threads = options_.run.threads}, count(), [&](std::ptrdiff_t index, int) {
      if (outcomes_[index].end == Outcome::End::unread) parse_and_record(index);
      if (outcomes_[index].end != Outcome::End::complete) throw Interruption();
    });
    return true;
  } catch (const Interruption&) {
    std::ptrdiff_t row = sketch_.rows_above;
    std::size_t i = 0;
    for (; outcomes_[i].end == Outcome::End::complete; ++i) row += outcomes_[i].rows;
    const Outcome& outcome = outcomes_[i];
    row += outcome.rows;
    if (outcome.end == Outcome::End::bad_row)
      refuse("row {} of the file {}", row, outcome.complaint);
    if (outcome.end == Outcome::End::not_utf8) {
      guess_encoding_from(bytes_.read(cuts_[i], cuts_[i + 1] - cuts_[i]));
      start();
    } else {
      if (cut_exactly_) refuse("row {} of the file opens a quote that is not closed", row);
      cut_between_rows();
    }
    return false;
  }
}

/// How many of the file's rows come before each chunk.
std::vector<std::ptrdiff_t> Chunks::rows_before() const {
  std::vector<std::ptrdiff_t> rows{sketch_.rows_above};
  for (const Outcome& outcome : outcomes_) rows.push_back(rows.back() + outcome.rows);
  return rows;
}

/// The search takes two passes on one thread, which a large file is spared if it shows no sign.
bool Chunks::worth_searching_for_totals() const {
  const std::size_t head_end = std::min(sample_end(bytes_, sketch_.begin), sketch_.end);
  const std::size_t size = head_end - sketch_.begin;
  if (sketch_.end - sketch_.begin <= 2 * size) return true;
  const std::size_t tail_begin = std::min(line_start(bytes_, sketch_.end - size), sketch_.end);
  const Piece head = parse(sketch_.begin, head_end, {.traced = true});
  const Piece tail = parse(tail_begin, sketch_.end, {.traced = true});
  return tail.outcome.end != Outcome::End::complete ||
         may_hold_totals(head.block, tail.block, tallies_, plan_);
}

/// Returns false if it finds totals, which all that has been read so far took for data.
bool Chunks::check_totals() {
  if (!totals_.empty()) return true;
  std::vector<std::ptrdiff_t> numbers;
  const std::vector<std::ptrdiff_t> before = rows_before();
  const auto traced = [&](std::ptrdiff_t index) {
    ParsedRows block = parse(cuts_[index], cuts_[index + 1], {.traced = true}).block;
    for (std::ptrdiff_t& number : block.numbers) number += before[index];
    for (RowLabel& label : block.labels) label.row += before[index];
    return block;
  };
  if (worth_searching_for_totals())
    numbers = find_totals({count(), traced, plan_}, options_, total_notes_);
  totals_.resize(count());
  for (const std::ptrdiff_t number : numbers) {
    const auto index = std::ranges::lower_bound(before, number) - before.begin() - 1;
    totals_[index].push_back(number - before[index]);
  }
  if (!numbers.empty()) forget();
  return numbers.empty();
}

Plan Chunks::plan_for(std::span<const Tally> tallies) const {
  return make_plan(tallies, {sketch_.header.names, options_, sketch_.delimiter, rows_before()});
}

Frame Chunks::chunk(std::ptrdiff_t index) { return view(parse_and_record(index), plan_); }

bool Chunks::stream(const std::function<bool()>& work) {
  for (;;) {
    // A refusal may come from a wrong guess, so it waits until the guesses have been checked.
    std::exception_ptr failure;
    try {
      if (!work()) return false;
    } catch (const InputError&) {
      failure = std::current_exception();
    } catch (const Interruption&) {
      failure = std::make_exception_ptr(InputError("the file changed while it was being read"));
    }
    if (!check_rows()) continue;
    const Plan guess = std::exchange(plan_, plan_for(tallies_));
    if (!check_totals() || plan_.columns != guess.columns) continue;
    if (failure) std::rethrow_exception(failure);
    return true;
  }
}

Data Chunks::read_whole() {
  // The blocks, and then their copy by columns.
  require_memory(2 * sizeof(double) * cells_per_byte_ * static_cast<double>(bytes_.size()));
  std::vector<ParsedRows> blocks;
  Plan used;
  stream([&] {
    // New faults, names and aliases leave the values as they are.
    if (plan_.converts_like(used) && outcomes_.front().end != Outcome::End::unread) return true;
    used = {};
    blocks.assign(count(), {});
    parallel_for(options_.run, count(),
                 [&](std::ptrdiff_t index, int) { blocks[index] = parse_and_record(index); });
    used = plan_;
    return true;
  });
  return {stack(std::move(blocks), plan_, options_.run), notes()};
}

std::vector<Note> Chunks::notes() const {
  std::vector<Note> notes = encoding_notes_;
  notes.insert(notes.end(), sketch_.notes.begin(), sketch_.notes.end());
  notes.insert(notes.end(), total_notes_.begin(), total_notes_.end());
  notes.insert(notes.end(), plan_.notes.begin(), plan_.notes.end());
  return notes;
}

}  // namespace ridgelab::cli
