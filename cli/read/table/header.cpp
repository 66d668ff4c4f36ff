#include <algorithm>
#include <cctype>
#include <cmath>
#include <functional>
#include <tuple>

#include "cli/read/cells/unicode.h"
#include "cli/read/limits.h"
#include "cli/read/table/known.h"
#include "cli/read/table/layout.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

bool rises_or_falls(const std::vector<double>& values) {
  return std::adjacent_find(values.begin(), values.end(), std::greater_equal()) == values.end() ||
         std::adjacent_find(values.begin(), values.end(), std::less_equal()) == values.end();
}

/// Numbers can name columns, as years and wavelengths do, if they are in order and follow a word.
bool names_columns(const Row& row, const RowShape& shape) {
  if (shape.fits == 0 || shape.misfits > 0) return true;
  std::vector<double> values;
  for (const RawCell& cell : row.cells) {
    const Meaning meaning = interpret(cell);
    if (!std::isnan(meaning.usual)) values.push_back(meaning.usual);
  }
  const bool labelled = is_word(interpret(row.cells.front()).form) || row.cells.front().empty();
  return labelled && values.size() > 1 && rises_or_falls(values);
}

/// NumPy's `savetxt` writes the names as a comment.
bool is_numpy_header(const Row& row, const Outline& outline) {
  return outline.typical_size > 0 && row.cells.front().text == "#" && !row.cells.back().empty() &&
         row.cells.size() == outline.typical_size + 1;
}

/// Of the rows above the first that fits its columns, the one most like a list of names.
std::size_t guess_header(std::span<const Row> head, const Outline& outline) {
  const auto apart = [&](std::size_t i) {
    return i + 1 < head.size() && head[i + 1].number > head[i].number + 1;
  };
  const auto merit = [&](std::size_t i) {
    const Row& row = head[i];
    std::set<std::string> distinct;
    for (const RawCell& cell : row.cells) {
      if (!cell.empty()) distinct.insert(cell.spelling());
    }
    const bool spans =
        row.cells.size() + (apart(i) ? 0 : 1) >= outline.typical_size &&
        (outline.rows[i].end <= outline.typical_size || is_numpy_header(row, outline));
    return std::tuple(spans, !row.cells.front().text.starts_with('#'), outline.rows[i].values == 0,
                      distinct.size(), !apart(i));
  };

  std::size_t best = head.size();
  for (std::size_t i = 0; i < head.size(); ++i) {
    const RowShape& row = outline.rows[i];
    const bool wide = 2 * row.filled > outline.typical_filled;
    const bool fitting = row.misfits == 0 && (row.fits > 0 || best < head.size());
    if (wide && fitting) return best < head.size() && std::get<0>(merit(best)) ? best : i;
    const bool over_row_names = row.begin == 1 && row.end == outline.typical_size;
    if (!wide && !over_row_names) continue;
    // A row of data with a slip in it does not take over from the names above.
    if (best == head.size() ||
        (merit(i) > merit(best) && (row.fits == 0 || !std::get<0>(merit(best))))) {
      best = i;
    }
  }
  return best < head.size() ? best : 0;
}

/// R's `write.table` gives its column of row names no place in the header.
bool lacks_row_names(const Row& header, std::span<const Row> rows, const Outline& outline,
                     char delimiter) {
  if (header.cells.back().empty() || header.cells.size() + 1 != outline.typical_size) return false;
  std::set<std::string> labels;
  std::vector<double> numbers;
  bool last_filled = false;
  for (const Row& row : rows) {
    if (row.cells.size() != outline.typical_size) continue;
    const Meaning label = interpret(row.cells.front());
    if (!labels.insert(row.cells.front().spelling()).second) return false;
    if (is_number(label.form)) numbers.push_back(label.form == Form::whole ? label.usual : 0);
    last_filled = last_filled || !row.cells.back().empty();
  }
  // Unquoted decimal commas also give a field too many, but seldom a count of the rows before it.
  const bool counts_rows = !numbers.empty() && numbers.front() == 1 && rises_or_falls(numbers);
  return last_filled && (delimiter != ',' || numbers.empty() || counts_rows);
}

/// Units or descriptions have no values, and in the columns of values two words, or one among
/// signs such as "$" and "(kg)". A row of dashes rules off the names, or says there are no units.
bool describes_columns(const Row& row, const RowShape& shape) {
  const auto is_sign = [](const RawCell& cell) {
    return !cell.text.empty() && std::isalnum(static_cast<unsigned char>(cell.text[0])) == 0;
  };
  const auto is_mistyped_number = [](const RawCell& cell) {
    return cell.text.find_first_not_of("0123456789.,<>= -") == std::string_view::npos &&
           cell.text.find_first_of("0123456789") != std::string_view::npos;
  };
  if (shape.values > 0 || std::ranges::any_of(row.cells, is_mistyped_number)) return false;
  if (shape.misfits == 1) return std::ranges::any_of(row.cells, is_sign);
  return shape.misfits > 1 || std::ranges::all_of(row.cells, [](const RawCell& cell) {
           return cell.text.find_first_not_of('-') == std::string_view::npos;
         });
}

/// A name that wraps inside its cell is typed with a space.
std::string column_name(const RawCell& cell) {
  std::string name = composed(cell.spelling());
  std::erase(name, '\r');
  std::replace(name.begin(), name.end(), '\n', ' ');
  return name;
}

std::string name_in(const Row& row, std::size_t j) {
  return j < row.cells.size() ? column_name(row.cells[j]) : "";
}

/// Whether the upper row has a heading for a group of the names below it, as a merged cell leaves:
/// one that is followed by an empty cell.
bool groups_names(const Row& upper, const Row& lower) {
  if (upper.number + 1 != lower.number ||
      std::ranges::count_if(upper.cells, [](const RawCell& cell) { return !cell.empty(); }) < 2) {
    return false;
  }
  for (std::size_t j = 0; j + 1 < lower.cells.size(); ++j) {
    if (!name_in(upper, j).empty() && name_in(upper, j + 1).empty() && !lower.cells[j].empty() &&
        !lower.cells[j + 1].empty()) {
      return true;
    }
  }
  return false;
}

/// Whether a row of words goes on with the names above it, and is not their units: it leaves a name
/// to the upper row, or repeats its own names under each heading.
bool continues_names(const Row& upper, const Row& lower, const RowShape& shape) {
  if (shape.values > 0 || shape.misfits < 2 || !groups_names(upper, lower)) return false;
  std::set<std::string> seen;
  for (std::size_t j = 0; j < lower.cells.size(); ++j) {
    const std::string name = name_in(lower, j);
    if (name.empty() ? !name_in(upper, j).empty()
                     : name == name_in(upper, j) || !seen.insert(name).second) {
      return true;
    }
  }
  return false;
}

/// Completes the lower of two rows of names. An empty name is the one above it, and one that recurs
/// gains its group's heading, as in "Wheat price" and "Barley price".
void join_names(const Row& upper, std::vector<std::string>& names) {
  const std::multiset<std::string> lower(names.begin(), names.end());
  std::string heading;
  for (std::size_t j = 0; j < names.size(); ++j) {
    const std::string above = name_in(upper, j);
    if (!above.empty()) heading = above;
    if (names[j].empty()) {
      if (is_word(interpret({.text = above}).form)) names[j] = above;
    } else if (lower.count(names[j]) > 1 && !heading.empty()) {
      names[j] = heading + " " + names[j];
    }
  }
}

/// The first of the rows that name the most known columns, or none if no row names any.
std::optional<std::size_t> row_of_known_names(std::span<const Row> head,
                                              const ReadOptions& options) {
  if (!options.known) return std::nullopt;
  std::set<std::string> wanted;
  for (const KnownColumn& column : *options.known) wanted.insert(folded(column.name));
  std::optional<std::size_t> best;
  std::size_t most = 0;
  for (std::size_t i = 0; i < head.size() && most < wanted.size(); ++i) {
    std::set<std::string> found;
    for (const RawCell& cell : head[i].cells) {
      if (std::string name = folded(column_name(cell)); wanted.contains(name))
        found.insert(std::move(name));
    }
    if (found.size() > most) best = i;
    most = std::max(most, found.size());
  }
  return best;
}

/// Whether known columns could hold the row, as they could "-,-" but not "(m),(kg)".
bool fits_known(const Row& row, std::span<const KnownColumn* const> known,
                const ReadOptions& options) {
  if (!options.known) return false;
  for (std::size_t j = 0; j < std::min(known.size(), row.cells.size()); ++j) {
    const RawCell& cell = row.cells[j];
    if (known[j] == nullptr || !is_word(interpret(cell, options.missing).form)) continue;
    if (known[j]->kind == KnownColumn::Kind::values || cell.text.starts_with("---")) return false;
  }
  return true;
}

}  // namespace

Header find_header(std::span<const Row> head, char delimiter, const ReadOptions& options,
                   std::vector<Note>& notes) {
  if (head.empty()) refuse("the file holds no table");
  Header header;
  if (options.header == 0) {
    const std::size_t width = Outline(head, options).typical_size;
    for (std::size_t j = 1; j <= width; ++j) header.names.push_back(fmt::format("V{}", j));
    return header;
  }

  std::size_t at = 0;
  const bool given = options.header > 0;
  if (given) {
    while (at < head.size() && head[at].number != options.header) ++at;
    if (at == head.size()) refuse("--header asks for row {}, which is empty", options.header);
  }
  const std::size_t top = at;
  const Outline outline(head.subspan(top), options);
  if (!given) {
    const std::optional<std::size_t> named = row_of_known_names(head, options);
    at = named ? *named : guess_header(head, outline);
    if (at + 1 < head.size() && continues_names(head[at], head[at + 1], outline.rows[at + 1])) ++at;
    if (!named && !names_columns(head[at], outline.rows[at])) {
      refuse(
          "row {} holds values where column names should be; pass --header 0 to call the "
          "columns V1, V2 and so on, or --header {} if these are their names",
          head[at].number, head[at].number);
    }
    note_skipped(head.first(at), "above the column names", notes);
  }

  header.first = at + 1;
  if (lacks_row_names(head[at], head.subspan(header.first), outline, delimiter)) {
    header.names.emplace_back();
  }
  for (const RawCell& cell : head[at].cells) header.names.push_back(column_name(cell));
  if (is_numpy_header(head[at], outline)) header.names.erase(header.names.begin());
  require_columns(header.names.size());
  if (at > 0 && header.names.size() == head[at].cells.size() &&
      groups_names(head[at - 1], head[at]))
    join_names(head[at - 1], header.names);
  const std::vector<const KnownColumn*> known = match_known(header.names, options);
  while (header.first < head.size() && !fits_known(head[header.first], known, options) &&
         describes_columns(head[header.first], outline.rows[header.first - top])) {
    ++header.first;
  }
  note_skipped(head.subspan(at + 1, header.first - at - 1), "of words below the column names",
               notes);
  return header;
}

}  // namespace ridgelab::cli
