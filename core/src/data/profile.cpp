#include "data/profile.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/hash.h"
#include "data/timeline.h"
#include "ridgelab/text.h"

namespace ridgelab {
namespace {

using Hashes = std::vector<std::pair<double, bool>>;

double hash_as_double(std::uint64_t bits) { return static_cast<double>(Hash(bits).value() >> 11); }

/// FNV-1a, which is the same on every machine that may hold a part.
double hash_of_label(std::string_view label) {
  std::uint64_t bits = 0xCBF29CE484222325;
  for (const char byte : label) bits = (bits ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash_as_double(bits);
}

/// Leaves the least hashes, once each and in order.
void compact(Hashes& hashes) {
  std::sort(hashes.begin(), hashes.end());
  std::size_t kept = 0;
  for (const auto& entry : hashes) {
    if (kept > 0 && hashes[kept - 1].first == entry.first)
      hashes[kept - 1].second = true;
    else
      hashes[kept++] = entry;
  }
  hashes.resize(std::min(kept, DistinctValues::kSize));
}

/// How often each level occurs, up to twice.
std::vector<char> occurrences(const Column& column, Index rows) {
  std::vector<char> counts(column.levels.size());
  std::size_t left = 2 * counts.size();
  for (Index row = 0; row < rows && left > 0; ++row) {
    const double code = column[row];
    if (!(code >= 0 && code < static_cast<double>(counts.size()))) continue;
    if (char& count = counts[static_cast<std::size_t>(code)]; count < 2) {
      ++count;
      --left;
    }
  }
  return counts;
}

}  // namespace

DistinctValues DistinctValues::of(const Column& column, Index rows) {
  Hashes hashes;
  double limit = kInfinity;
  const auto add = [&](double hash, bool repeats) {
    if (hash > limit) return;
    hashes.emplace_back(hash, repeats);
    if (hashes.size() < 2 * kSize) return;
    compact(hashes);
    if (hashes.size() == kSize) limit = hashes.back().first;
  };
  const std::vector<char> counts = occurrences(column, rows);
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] > 0) add(hash_of_label(column.levels[code]), counts[code] > 1);
  }
  for (Index row = 0; row < rows && !column.has_levels(); ++row) {
    if (!std::isnan(column[row]))
      add(hash_as_double(std::bit_cast<std::uint64_t>(column[row] + 0.0)), false);
  }
  compact(hashes);
  return {std::move(hashes)};
}

void DistinctValues::merge(const DistinctValues& other) {
  const double limit = count() == kSize ? sample.back().first : kInfinity;
  std::copy_if(other.sample.begin(), other.sample.end(), std::back_inserter(sample),
               [&](const auto& entry) { return entry.first <= limit; });
  compact(sample);
}

bool DistinctValues::any_repeats() const {
  return std::ranges::any_of(sample, &Hashes::value_type::second);
}

ColumnProfile ColumnProfile::of(const Column& column, Index rows) {
  ColumnProfile profile{column.kind, column.fault};
  for (Index row = 0; row < rows && profile.empty; ++row) profile.empty = std::isnan(column[row]);
  if (profile.empty) return profile;
  if (column.kind == Column::Kind::text) {
    profile.distinct = DistinctValues::of(column, rows);
    if (!column.levels.empty()) profile.example = *std::ranges::min_element(column.levels);
    for (std::size_t code = 0; code < column.levels.size() && !profile.has_word; ++code) {
      const double value = number_in(column.levels[code]);
      profile.has_word = std::isnan(value);
      profile.has_fraction |= value > std::floor(value);
    }
  } else if (column.name.size() == 2 && folded(column.name) == "id") {
    for (Index row = 0; row < rows && !profile.has_fraction; ++row)
      profile.has_fraction = column[row] > std::floor(column[row]);
    if (!profile.has_fraction) profile.distinct = DistinctValues::of(column, rows);
  }
  return profile;
}

void ColumnProfile::merge(const ColumnProfile& other) {
  if (fault.empty()) fault = other.fault;
  // A part that has no values cannot know their kind, though its source may have declared one.
  if (empty && (!other.empty || kind == Column::Kind::number)) kind = other.kind;
  if (other.empty) return;
  mixed |= other.mixed || kind != other.kind;
  if (empty || other.example < example) example = other.example;
  empty = false;
  has_word |= other.has_word;
  has_fraction |= other.has_fraction;
  distinct.merge(other.distinct);
}

void TimeProfile::merge(const TimeProfile& other) {
  notations &= other.notations;
  if (other.dated == 0) return;
  if (dated == 0) {
    units = other.units;
  } else {
    std::erase_if(units, [&](const auto& unit) {
      return !std::ranges::binary_search(other.units, unit.first, {},
                                         [](const auto& one) { return one.first; });
    });
    auto theirs = other.units.begin();
    for (auto& [place, values] : units) {
      while (theirs->first != place) ++theirs;
      values.merge(theirs->second);
    }
  }
  dated += other.dated;
  repeats += other.repeats;
}

TableProfile TableProfile::of(const Frame& frame, bool with_times, const Column* group) {
  TableProfile profile{frame.rows};
  for (const Column& column : frame.columns) {
    const bool empty = profile.columns.emplace_back(ColumnProfile::of(column, frame.rows)).empty;
    if (!with_times) continue;
    TimeProfile& time = profile.times.emplace_back();
    time.notations = empty ? ~Notations() : notations_of(column, frame.rows);
    if (empty || time.notations == 0) continue;
    const Periods periods(column, frame.rows, first_of(time.notations));
    time.dated = std::ssize(periods.dated());
    time.repeats = periods.repeats();
    for (Index place = 0; place < std::ssize(frame.columns); ++place) {
      const Column& unit = frame.columns[place];
      if (&unit == group ? periods.are_told_apart_by(unit) : may_name_units(unit, periods))
        time.units.emplace_back(place, DistinctValues::of(unit, frame.rows));
    }
  }
  return profile;
}

void TableProfile::merge(const TableProfile& other) {
  if (other.columns.size() != columns.size())
    refuse("the parts of the data have different columns");
  rows += other.rows;
  for (std::size_t j = 0; j < columns.size(); ++j) columns[j].merge(other.columns[j]);
  for (std::size_t j = 0; j < times.size(); ++j) times[j].merge(other.times[j]);
}

}  // namespace ridgelab
