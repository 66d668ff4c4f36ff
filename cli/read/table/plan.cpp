#include "cli/read/table/plan.h"

#include <algorithm>

#include "cli/read/table/known.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

using Kind = Column::Kind;

/// Two ways of writing the same values, such as with a decimal point or a decimal comma.
struct Convention {
  Form usual;
  Form other;
  std::string_view difference;
  std::string_view remedy;
};

constexpr Convention decimal_marks{Form::point, Form::comma, "decimal mark",
                                   "--decimal . or --decimal ,"};
constexpr Convention date_orders{Form::day_first, Form::month_first, "order of day and month",
                                 "--date-order dmy or --date-order mdy"};

/// Whether cells follow the other convention, if they show one and not both.
std::optional<bool> shown_by(std::span<const Tally> tallies, const Convention& convention) {
  bool usual = false;
  bool other = false;
  for (const Tally& tally : tallies) {
    if (tally.count(is_word) > tally.count(is_number) + tally.count(is_date)) continue;
    usual = usual || tally.count(convention.usual) > 0;
    other = other || tally.count(convention.other) > 0;
  }
  return usual == other ? std::nullopt : std::optional(other);
}

std::optional<bool> chosen(const std::string& option, std::string_view other) {
  return option.empty() ? std::nullopt : std::optional(option == other);
}

class Planner {
 public:
  Planner(std::span<const Tally> tallies, const Setting& setting)
      : setting_(setting),
        file_has_commas_(shown_by(tallies, decimal_marks)),
        file_has_month_first_(shown_by(tallies, date_orders)) {}

  [[nodiscard]] Reading read(const std::string& name, const Tally& tally, const KnownColumn* known,
                             std::vector<Note>& notes) const {
    const std::ptrdiff_t numbers = tally.count(is_number);
    const std::ptrdiff_t dates = tally.count(is_date);
    const std::ptrdiff_t words = tally.count(is_word);
    const auto among = [&](const std::vector<std::string>& columns) {
      return std::ranges::count(columns, folded(name), folded) > 0;
    };
    const bool as_spelt = among(setting_.options.text);
    const bool meant = as_spelt || (words > 0 && among(setting_.options.mixed));

    // Seasons that recur are categories, and their text sorts in the order of time.
    const std::ptrdiff_t spans = tally.count(is_year_span);
    const bool seasons = spans == dates && spans > std::ssize(tally.spellings) && spans > numbers;

    Reading reading{.name = name, .known = known};
    std::string fault;
    // Where a model needs numbers, it takes true and false as 1 and 0.
    const auto is_flag = [](const auto& word) {
      return folded(word.first) == "true" || folded(word.first) == "false";
    };
    const bool flags = known != nullptr && numbers + dates == 0 && !tally.spellings.empty() &&
                       std::ranges::all_of(tally.spellings, is_flag);
    if (known != nullptr && (known->kind != KnownColumn::Kind::values || flags)) {
      reading.kind = Kind::text;
      if (known->kind == KnownColumn::Kind::identifier) return reading;
    } else if (known == nullptr && (meant || seasons || words > std::max(numbers, dates))) {
      reading.kind = Kind::text;
      if (!as_spelt && !name.empty() && !setting_.options.known)
        reading.aliases = find_aliases(name, tally.spellings, notes);
      if (!meant && !seasons) fault = measured_in_a_unit(name, tally);
    } else if (dates > numbers) {
      reading.kind = Kind::date;
      fault = read_dates(reading, tally);
    } else {
      fault = read_numbers(reading, tally);
    }
    if (tally.count(Form::error) > 0) {
      const Example& error = tally.examples.at(Form::error);
      fault = fmt::format("has the error {}; correct it, or pass --missing '{}'", cite(error),
                          error.text);
    }
    if (tally.count(Form::unsaved) > 0) {
      fault = fmt::format(
          "has the formula {}, with no saved result; open the workbook in a spreadsheet program "
          "and save it",
          cite(tally.examples.at(Form::unsaved)));
    }
    if (!fault.empty()) reading.fault = fmt::format("column '{}' {}", name, fault);
    return reading;
  }

 private:
  [[nodiscard]] std::string cite(const Example& example) const {
    return fmt::format("'{}' in row {} of the file", example.text,
                       setting_.rows_before[example.chunk] + example.row);
  }

  [[nodiscard]] std::string stray(const Reading& reading, const Example& cell) const {
    if (reading.known != nullptr) {
      return fmt::format(
          "has {}, where the model needs a {}; correct it, or pass --missing '{}' if it marks a "
          "missing value",
          cite(cell), reading.kind == Kind::date ? "date" : "number", cell.text);
    }
    return fmt::format(
        "holds {} but has {}; correct it, or pass --missing '{}' if it marks a missing value or "
        "--text '{}' if the column holds categories",
        reading.kind == Kind::date ? "dates" : "numbers", cite(cell), cell.text, reading.name);
  }

  /// Settles a convention by the user's choice, or else the column's own cells, or else the
  /// file's other columns. `doubtful` is a cell whose value depends on it.
  [[nodiscard]] std::string settle(Reading& reading, const Tally& tally,
                                   const Convention& convention, std::optional<bool> choice,
                                   std::optional<bool> elsewhere, const Example* doubtful) const {
    const bool usual = tally.count(convention.usual) > 0;
    const bool other = tally.count(convention.other) > 0;
    reading.other = choice.value_or(usual || other ? other : elsewhere.value_or(false));
    if (usual && other) {
      return fmt::format("has {} and {}, which differ in the {}",
                         cite(tally.examples.at(convention.usual)),
                         cite(tally.examples.at(convention.other)), convention.difference);
    }
    if (reading.other ? usual : other) {
      return fmt::format("has {}, which goes against the {} that was asked for",
                         cite(tally.examples.at(usual ? convention.usual : convention.other)),
                         convention.difference);
    }
    if (doubtful == nullptr || choice || usual || other || elsewhere) return {};
    return fmt::format("has {}, and nothing in the file shows the {}; pass {}", cite(*doubtful),
                       convention.difference, convention.remedy);
  }

  [[nodiscard]] std::string read_numbers(Reading& reading, const Tally& tally) const {
    // 1.234 is taken at its face, but for files with semicolons, whose writers use decimal commas.
    const Example* doubtful = tally.first([](Form form) { return form == Form::comma_or_group; });
    if (doubtful == nullptr && setting_.delimiter == ';') {
      doubtful = tally.first([](Form form) { return form == Form::point_or_group; });
    }
    std::string fault = settle(reading, tally, decimal_marks, chosen(setting_.options.decimal, ","),
                               file_has_commas_, doubtful);
    if (const Example* cell = tally.first([](Form f) { return is_word(f) || is_date(f); })) {
      return stray(reading, *cell);
    }
    if (tally.count(Form::infinite) > 0) {
      return "has the infinite value " + cite(tally.examples.at(Form::infinite));
    }
    // A currency sign on some amounts alone is harmless, but 5 beside 7% could be 5 or 0.05.
    auto unit = tally.units.begin();
    if (tally.units.contains("") && !tally.units.contains("%")) ++unit;
    if (std::distance(unit, tally.units.end()) > 1) {
      return fmt::format("has {} and {}, which differ in their unit", cite(unit->second),
                         cite(std::next(unit)->second));
    }
    return fault;
  }

  [[nodiscard]] std::string read_dates(Reading& reading, const Tally& tally) const {
    std::string fault = settle(reading, tally, date_orders,
                               chosen(setting_.options.date_order, "mdy"), file_has_month_first_,
                               tally.first([](Form form) { return form == Form::either_first; }));
    // 2009-10 is a month among other dates, and a span of years among other spans.
    if (tally.count(is_year_span) > 0) {
      const Example* date = tally.first([](Form f) { return is_date(f) && !is_year_span(f); });
      if (date == nullptr) {
        reading.other = true;
      } else if (tally.count(Form::year_span) > 0) {
        fault = fmt::format("has the date {} and the span of years {}", cite(*date),
                            cite(tally.examples.at(Form::year_span)));
      } else if (tally.count(Form::month_first) + tally.count(Form::either_first) == 0) {
        reading.other = false;
      }
    }
    const Example* cell = tally.first([](Form form) { return is_word(form) || is_number(form); });
    return cell == nullptr ? fault : stray(reading, *cell);
  }

  /// A few repeated doses such as "10 mg" are categories, but weights such as "71.5 kg" are not.
  [[nodiscard]] std::string measured_in_a_unit(const std::string& name, const Tally& tally) const {
    constexpr std::ptrdiff_t most_doses = 10;
    const std::ptrdiff_t quantities = tally.count(Form::quantity);
    const bool repeated = !tally.many_spellings &&
                          std::ssize(tally.spellings) <= std::min(most_doses, quantities / 2);
    const std::size_t units = tally.units.size() - tally.units.count("");
    if (quantities <= tally.count(Form::word) || units != 1 || repeated) return {};
    return fmt::format(
        "has a unit beside its numbers, as with {}; remove the unit, or pass --text '{}' if the "
        "column holds categories",
        cite(tally.examples.at(Form::quantity)), name);
  }

  const Setting& setting_;
  std::optional<bool> file_has_commas_;
  std::optional<bool> file_has_month_first_;
};

/// An unnamed first column holds the row names of R or the index of pandas, and any other holds
/// remarks if it has words or stands apart from the table.
std::string name_for(std::size_t column, const std::string& given, const Tally& tally, Plan& plan) {
  if (!given.empty() && !(column == 0 && given == "Unnamed: 0")) return given;
  if (tally.examples.empty()) return {};
  std::vector<Note>& notes = plan.notes;
  if (column == 0) {
    notes.push_back({"row_names", "The first column has no name, and was left out as row names."});
    return {};
  }
  if (plan.columns.back().name.empty() || tally.count(is_word) > tally.count(is_number)) {
    notes.push_back(
        {"unnamed_column", fmt::format("Column {} has no name, and was left out.", column + 1)});
    return {};
  }
  std::string name = fmt::format("V{}", column + 1);
  notes.push_back({"unnamed_column",
                   fmt::format("Column {} has no name, and is called {}.", column + 1, name)});
  return name;
}

}  // namespace

bool Plan::converts_like(const Plan& other) const {
  const auto conversion = [](const Reading& r) { return std::tuple(r.kind, r.other, r.known); };
  return std::ranges::equal(columns, other.columns, {}, conversion, conversion);
}

Plan make_plan(std::span<const Tally> tallies, const Setting& setting) {
  const Planner planner(tallies, setting);
  const std::vector<const KnownColumn*> known = match_known(setting.names, setting.options);
  Plan plan;
  std::map<std::string, std::size_t> first_named;
  for (std::size_t j = 0; j < tallies.size(); ++j) {
    const std::string name = name_for(j, setting.names[j], tallies[j], plan);
    Reading& reading =
        plan.columns.emplace_back(planner.read(name, tallies[j], known[j], plan.notes));
    if (name.empty()) continue;
    if (const std::size_t first = first_named.try_emplace(name, j).first->second; first != j) {
      reading.fault = plan.columns[first].fault =
          fmt::format("columns {} and {} are both named '{}'; rename one", first + 1, j + 1, name);
    }
  }
  return plan;
}

}  // namespace ridgelab::cli
