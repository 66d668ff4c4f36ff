#include "cli/read/totals/search.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace ridgelab::cli {
namespace {

/// A row of totals may hold rates or means in some columns, and a serial number in one.
bool agrees(const Agreement& a, Summary summary) {
  if (a.equal == 0) return false;
  const bool mostly = a.equal > a.outside;
  if (summary == Summary::none) {
    if (a.rows == 1) return a.equal == a.filled;
    return (mostly && a.digits >= 2 * digits_inside) ||
           (a.outside == 0 && 2 * a.equal >= a.filled &&
            (a.equal >= 2 || a.towering_sums >= 1 || a.digits >= digits_inside));
  }
  if (summary < Summary::mean) return a.outside == 0 || (a.equal >= a.outside && a.digits >= 2);
  return a.equal == a.filled || (2 * a.equal > a.filled && a.digits >= digits_inside);
}

/// Most of the row's numbers lie outside the range of the rows before it, as those of a total do.
bool towers(const Agreement& a) { return a.rows > 1 && 2 * a.outside > a.filled; }

bool is_unlabelled(const Candidate& candidate) { return candidate.summary == Summary::none; }

}  // namespace

TotalSearch::TotalSearch(std::size_t width, std::ptrdiff_t first_tried)
    : width_(width), first_tried_(first_tried), all_(width), open_(width) {}

bool TotalSearch::try_group(Candidate& candidate, std::span<const double> row,
                            const Group& group) const {
  const bool lone_copy = group.rows() == 1 && is_unlabelled(candidate) && closed_.empty();
  if (lone_copy) return false;
  Agreement agreement = group.compare(row, candidate.summary);
  candidate.agrees = agrees(agreement, candidate.summary);
  // A row called "Total" or "Overall" may hold means.
  if (!candidate.agrees && !is_unlabelled(candidate) && candidate.summary < Summary::mean) {
    const Agreement means = group.compare(row, Summary::mean);
    candidate.agrees = agrees(means, Summary::mean) && means.digits >= digits_at_edge;
    if (candidate.agrees) agreement = means;
  }
  if (candidate.agrees || candidate.agreement.rows == 0) candidate.agreement = agreement;
  return candidate.agrees;
}

/// A summary is of the rows since the last one; or, if it follows another, of several of the last
/// groups; or of all rows.
bool TotalSearch::try_groups(Candidate& candidate, std::span<const double> row) {
  if (open_.rows() > 0) {
    const bool of_group = try_group(candidate, row, open_);
    if (!of_group && (closed_.empty() || !try_group(candidate, row, all_))) return false;
    if (has_unlabelled() && !(of_group && is_unlabelled(candidate))) pattern_broken_ = true;
    close_group();
    return true;
  }
  Group joined(width_);
  for (std::size_t first = closed_.size(); first-- > 0;) {
    joined.add(closed_[first]);
    if (!try_group(candidate, row, joined)) continue;
    closed_.erase(closed_.begin() + static_cast<std::ptrdiff_t>(first), closed_.end());
    closed_.push_back(std::move(joined));
    return true;
  }
  return try_group(candidate, row, all_);
}

void TotalSearch::close_group() {
  constexpr std::size_t most_groups = 256;
  if (open_.rows() == 0) return;
  closed_.push_back(std::exchange(open_, Group(width_)));
  if (closed_.size() <= most_groups) return;
  closed_[1].add(closed_[0]);
  closed_.pop_front();
}

void TotalSearch::add(std::span<const double> row, std::ptrdiff_t number, const RowLabel* label) {
  // A label that has so often failed is a category, and is no longer tried.
  constexpr std::ptrdiff_t most_failures = 100;
  Candidate candidate{.number = number, .place = place_++};
  Record* record = label == nullptr ? nullptr : &labels_[label->text];
  if (record != nullptr && record->others < most_failures + 2 * record->agreeing) {
    candidate.summary = label->summary;
    candidate.label = label->text;
  }
  if (candidate.place == 0 && candidate.summary == Summary::total) {
    first_row_.assign(row.begin(), row.end());
    return candidates_.push_back(std::move(candidate));
  }
  if (!is_unlabelled(candidate) || candidate.place >= first_tried_) try_groups(candidate, row);
  if (record != nullptr) ++(candidate.agrees ? record->agreeing : record->others);

  if (!candidate.agrees) {
    // A subtotal that does not add up must not spoil the next.
    if (record != nullptr && says_total(candidate.summary) && towers(candidate.agreement)) {
      ++record->towering;
      close_group();
    } else {
      open_.add(row);
      all_.add(row);
    }
    if (is_unlabelled(candidate)) {
      last_data_ = candidate.place;
      return;
    }
  }
  unlabelled_ += is_unlabelled(candidate) ? 1 : 0;
  candidates_.push_back(std::move(candidate));
}

/// They have to account for every row, and to be more than the 1, 2, 3 of a small design. A true
/// total does not vouch for a chance sum among its rows.
bool TotalSearch::unlabelled_hold() const {
  if (open_.rows() > 0 || pattern_broken_) return false;
  double digits = 0;
  Agreement best;
  for (const Candidate& candidate : candidates_) {
    if (!is_unlabelled(candidate)) continue;
    digits += candidate.agreement.digits;
    if (candidate.agreement.digits >= best.digits) best = candidate.agreement;
  }
  if (unlabelled_ > 1) {
    return digits >= digits_unlabelled && digits - best.digits >= digits_unlabelled / 2 &&
           (best.rows >= 3 || unlabelled_ >= 3);
  }
  if (best.equal == best.filled && (best.long_sums >= 2 || best.towering_sums >= 1)) return true;
  if (best.long_sums >= 1 && best.rows >= 10) return digits >= digits_inside;
  return digits >= digits_unlabelled && best.rows >= 3;
}

std::vector<Candidate> TotalSearch::striking_unlabelled() const {
  std::vector<Candidate> striking;
  std::ranges::copy_if(candidates_, std::back_inserter(striking), [](const Candidate& candidate) {
    return is_unlabelled(candidate) && candidate.agreement.long_sums >= 2 &&
           candidate.agreement.digits >= digits_unlabelled;
  });
  return striking;
}

bool TotalSearch::at_edge(const Candidate& candidate) const {
  return candidate.place > last_data_ || (candidate.place == 0 && !first_row_.empty());
}

bool TotalSearch::is_category(const Candidate& candidate) const {
  if (is_unlabelled(candidate) || candidate.summary == Summary::subtotal) return false;
  const Record& record = labels_.at(candidate.label);
  if (says_total(candidate.summary))
    return record.others > std::max<std::ptrdiff_t>(1, 2 * record.agreeing);
  return record.others + record.agreeing > 1 && record.others >= record.agreeing;
}

bool TotalSearch::proves_itself(const Candidate& candidate) const {
  const Agreement& agreement = candidate.agreement;
  const bool edge = at_edge(candidate);
  if (candidate.agrees &&
      (is_unlabelled(candidate) || (edge && agreement.digits >= digits_unlabelled)))
    return true;
  if (is_category(candidate)) return false;
  const bool plain = candidate.summary == Summary::total || candidate.summary == Summary::subtotal;
  // A "Total" with no numbers, such as one whose formulas were never worked out, is no observation.
  if (!candidate.agrees) return plain && edge && agreement.filled == 0;
  return (plain && agreement.rows > 1) ||
         agreement.digits >=
             (edge || says_total(candidate.summary) ? digits_at_edge : digits_inside);
}

bool TotalSearch::is_doubtful(const Candidate& candidate, const Verdict& verdict) const {
  const bool total = says_total(candidate.summary);
  if (candidate.summary == Summary::subtotal) return true;
  if (is_category(candidate)) {
    const Record& record = labels_.at(candidate.label);
    return 2 * record.towering > record.others;
  }
  if (total && (towers(candidate.agreement) || verdict.proved.size() > 1)) return true;
  if (!at_edge(candidate)) return false;
  const bool past_a_summary = std::ranges::any_of(verdict.proved, [&](const Candidate& proved) {
    return proved.place > last_data_ && proved.place < candidate.place;
  });
  return candidate.summary == Summary::total || past_a_summary ||
         (candidate.agrees && candidate.agreement.rows > 1);
}

Verdict TotalSearch::finish() {
  if (!first_row_.empty()) {
    Record& record = labels_[candidates_.front().label];
    ++(try_group(candidates_.front(), first_row_, all_) ? record.agreeing : record.others);
  }
  const bool some_proved = std::ranges::any_of(
      candidates_, [&](const Candidate& candidate) { return proves_itself(candidate); });
  Verdict verdict;
  std::vector<const Candidate*> others;
  for (const Candidate& candidate : candidates_) {
    // One proved summary lends its weight to others that agree in few digits.
    const bool supported = some_proved && candidate.agrees && !is_unlabelled(candidate) &&
                           !is_category(candidate) &&
                           (at_edge(candidate) || says_total(candidate.summary) ||
                            labels_.at(candidate.label).agreeing > 1);
    if (supported || proves_itself(candidate)) {
      verdict.proved.push_back(candidate);
    } else {
      others.push_back(&candidate);
    }
  }
  for (const Candidate* candidate : others) {
    if (is_doubtful(*candidate, verdict)) verdict.doubtful.push_back(*candidate);
  }
  return verdict;
}

}  // namespace ridgelab::cli
