#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "cli/read/bytes.h"
#include "cli/read/limits.h"
#include "cli/read/table/block.h"
#include "cli/read/text/fields.h"
#include "cli/read/text/sketch.h"
#include "ridgelab/partitions.h"

namespace ridgelab::cli {

/// How far the parsing of one chunk got.
struct Outcome {
  enum class End { unread, complete, open_quote, not_utf8, bad_row };

  End end = End::unread;
  /// Of the file, blank ones too, up to and including one that is at fault.
  std::ptrdiff_t rows = 0;
  /// What is wrong with a bad row, in words that follow its number.
  std::string complaint;
};

struct Piece {
  Outcome outcome;
  ParsedRows block;
  std::vector<Tally> tallies;
};

Piece parse_piece(Fields& fields, const Sketch& sketch, const Plan& plan,
                  const ReadOptions& options, const ScanOptions& scan_options);

/// A delimited text file in pieces that threads can parse in any order, any number of times.
///
/// To save a pass, the encoding and the kind of each column are guessed from the first rows, and
/// chunks are cut at line ends in the hope that none is inside quotes. Parsing gathers the evidence
/// to check all that, and in the rare file that belies a guess, or has rows of totals, the work is
/// done again.
class Chunks {
 public:
  static constexpr std::size_t usual_size = megabyte;

  Chunks(Bytes bytes, ReadOptions options, std::size_t chunk_size = usual_size);

  /// Runs `work`, which calls `count` and `chunk`, until it has seen the file as it really is.
  /// Stops, and returns false, as soon as `work` gives up by doing so.
  bool stream(const std::function<bool()>& work);
  /// Does not depend on the number of threads.
  [[nodiscard]] std::ptrdiff_t count() const { return std::ssize(cuts_) - 1; }
  /// Safe to call from several threads. Every chunk has the same columns, of the same kinds, and
  /// the levels that occur in it.
  Frame chunk(std::ptrdiff_t index);
  /// The chunks as the core reads them. Call it within `stream`, where their count holds still.
  Parts parts() { return {count(), std::bind_front(&Chunks::chunk, this)}; }
  /// Complete after `stream`.
  [[nodiscard]] std::vector<Note> notes() const;

  Data read_whole();

 private:
  void decode(const std::string& encoding);
  void guess_encoding_from(std::string_view sample);
  [[nodiscard]] std::size_t spacing() const;
  void start();
  void cut_between_rows();
  void forget();
  [[nodiscard]] Piece parse(std::size_t begin, std::size_t end, const ScanOptions& scan) const;
  ParsedRows parse_and_record(std::ptrdiff_t index);
  bool check_rows();
  [[nodiscard]] std::vector<std::ptrdiff_t> rows_before() const;
  [[nodiscard]] bool worth_searching_for_totals() const;
  bool check_totals();
  [[nodiscard]] Plan plan_for(std::span<const Tally> tallies) const;

  Bytes bytes_;
  ReadOptions options_;
  std::size_t chunk_size_;
  bool decoded_ = false;
  bool cut_exactly_ = false;
  std::vector<Note> encoding_notes_;
  Sketch sketch_;
  /// Chunk i is the bytes from cut i to cut i + 1.
  std::vector<std::size_t> cuts_;
  Plan plan_;
  double cells_per_byte_ = 0;
  /// For each chunk, the numbers within it of the rows that are totals. Empty until the search.
  std::vector<std::vector<std::ptrdiff_t>> totals_;
  std::vector<Note> total_notes_;

  std::mutex evidence_lock_;
  std::vector<Outcome> outcomes_;
  std::vector<Tally> tallies_;
};

}  // namespace ridgelab::cli
