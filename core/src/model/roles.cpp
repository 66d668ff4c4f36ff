#include "model/roles.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/order.h"
#include "base/text.h"
#include "formula/columns.h"

namespace ridgelab {
namespace {

/// Text with more levels than this is a factor only if the user says so.
constexpr std::size_t kMostLevelsUnasked = 100;
constexpr std::size_t kMostLevels = 2000;

bool is_formula(const Frame& frame, const std::string& text) {
  return frame.find(text) == nullptr && text.find_first_of("()+-*/^<>=`") != std::string::npos;
}

bool uses_earlier_rows(const formula::Expr& expr) {
  return expr.is_call("lag") || expr.is_call("diff") ||
         std::any_of(expr.args.begin(), expr.args.end(), uses_earlier_rows);
}

std::vector<double> present_values(const Column& column, Index rows) {
  std::vector<double> values;
  for (Index row = 0; row < rows; ++row) {
    if (!std::isnan(column[row])) values.push_back(column[row]);
  }
  std::sort(values.begin(), values.end());
  return values;
}

bool never_repeats(const Column& column, Index rows) {
  const std::vector<double> values = present_values(column, rows);
  return values.size() > 2 && std::adjacent_find(values.begin(), values.end()) == values.end();
}

bool named_like_year(const std::string& name) {
  const std::string text = folded(name);
  const std::string_view last_word = std::string_view(text).substr(text.find_last_of(" _.") + 1);
  return last_word == "year" || last_word == "yr";
}

const Column* find_time(const Frame& frame, const Roles& roles) {
  if (roles.time == "none") return nullptr;
  if (!roles.time.empty()) {
    const Column& column = frame.at(roles.time);
    if (!column.fault.empty()) throw InputError(column.fault);
    // Sorted text is in time order only if it reads like 2020Q1.
    for (const std::string& label :
         column.kind == Column::Kind::text ? column.levels : std::vector<std::string>()) {
      if (label.size() != column.levels[0].size() || label.find_first_not_of("0123456789") < 4) {
        refuse(
            "the time column '{}' holds text such as '{}', whose order is unclear; use numbers or "
            "dates",
            column.name, label);
      }
    }
    return &column;
  }
  const Column* response = roles.response.empty() ? nullptr : frame.find(roles.response);
  for (const Column& column : frame.columns) {
    const bool candidate = column.kind == Column::Kind::date ||
                           (column.kind == Column::Kind::number && named_like_year(column.name));
    if (candidate && &column != response && column.fault.empty() &&
        never_repeats(column, frame.rows))
      return &column;
  }
  return nullptr;
}

/// Whole numbers may be identifiers, but these are measurements.
bool holds_decimals(const Column& text) {
  const auto fractional = [](const std::string& label) {
    return number_in(label) != std::floor(number_in(label));
  };
  const auto word = [](const std::string& label) { return std::isnan(number_in(label)); };
  return std::none_of(text.levels.begin(), text.levels.end(), word) &&
         std::any_of(text.levels.begin(), text.levels.end(), fractional);
}

/// Why a column is no predictor unless the user names it; empty if it is one.
std::string_view reason_to_leave_out(const Column& column, Index rows) {
  if (!column.fault.empty()) return {};
  if (column.kind == Column::Kind::date) return "holds dates";
  const bool may_identify =
      column.kind == Column::Kind::text || (column.name.size() == 2 && folded(column.name) == "id");
  if (may_identify && never_repeats(column, rows)) {
    if (holds_decimals(column)) {
      refuse("column '{}' holds numbers as text, such as '{}'; convert it, or drop it", column.name,
             column.levels[0]);
    }
    return "identifies the rows";
  }
  Index row = 0;
  while (row < rows && std::isnan(column[row])) ++row;
  return row == rows ? "is empty" : "";
}

class Assigner {
 public:
  Assigner(const Frame& frame, const Analysis& analysis) : frame_(frame), roles_(analysis.roles) {
    if (const Column* time = find_time(frame, roles_)) {
      variables_.time = *time;
      variables_.time_given = !roles_.time.empty();
      variables_.order = order_by(*time, frame.rows);
      if (variables_.time_given) taken_.insert(time);
    }
    variables_.response = take(roles_.response);
    variables_.weights = take(roles_.weights);
    variables_.offset = take(roles_.offset);
    if (const auto group = take(roles_.group == "none" ? "" : roles_.group))
      variables_.group = as_factor(*group, frame.rows);
    variables_.fold = take(analysis.folds.given);
    for (const std::string& name : roles_.drop) dropped_.insert(&frame.at(name));
    for (const std::string& name : roles_.factors) factors_.insert(&frame.at(name));
  }

  Variables finish(std::vector<Note>& notes) {
    if (roles_.predictors.empty()) add_the_rest(notes);
    for (const std::string& text : roles_.predictors) {
      if (place_of(text) != variables_.predictors.end())
        refuse("the predictor '{}' is given twice", text);
      add(text);
    }
    for (const std::string& text : roles_.unpenalized) {
      if (place_of(text) == variables_.predictors.end()) add(text);
      const auto place = place_of(text);
      if (place == variables_.predictors.end())
        refuse("'{}' is both dropped and unpenalised", text);
      place->penalized = false;
    }
    if (variables_.predictors.empty()) {
      std::string reasons;
      for (const Note& note : notes) reasons += fmt::format(" {}", note.message);
      refuse("there are no predictors.{}", reasons);
    }
    return std::move(variables_);
  }

 private:
  std::optional<Column> take(const std::string& text) {
    if (text.empty()) return std::nullopt;
    Column column = column_or_formula(frame_, text, variables_.order);
    if (is_formula(frame_, text)) {
      const formula::Expr expr = formula::parse(text);
      for (const formula::Expr* name : formula::names_in(expr))
        taken_.insert(frame_.find(name->name));
    } else {
      taken_.insert(frame_.find(text));
    }
    return column;
  }

  std::vector<Variables::Predictor>::iterator place_of(const std::string& text) {
    const Column* column = frame_.find(text);
    const std::string name = column == nullptr ? std::string(trimmed(text)) : column->name;
    return std::find_if(
        variables_.predictors.begin(), variables_.predictors.end(),
        [&](const Variables::Predictor& predictor) { return predictor.column.name == name; });
  }

  void add(const std::string& text) {
    if (!is_formula(frame_, text)) return add(frame_.at(text));
    add_checked({column_or_formula(frame_, text, variables_.order), true});
  }

  void add(const Column& column) {
    if (dropped_.contains(&column)) return;
    if (factors_.contains(&column)) return add_checked({as_factor(column, frame_.rows)});
    if (!column.fault.empty()) throw InputError(column.fault);
    const std::size_t levels = column.levels.size();
    const bool mostly_distinct = levels > 10 && 2 * levels > static_cast<std::size_t>(frame_.rows);
    if (column.kind == Column::Kind::text && (levels > kMostLevelsUnasked || mostly_distinct)) {
      refuse(
          "column '{}' is text with {} different values, such as '{}'; drop it, or name it as a "
          "factor if each is a category",
          column.name, levels, column.levels[0]);
    }
    add_checked({column});
  }

  void add_checked(Variables::Predictor predictor) {
    const Column& column = predictor.column;
    if (variables_.response && column.name == variables_.response->name) {
      refuse("'{}' is both the response and a predictor", column.name);
    }
    if (column.levels.size() > kMostLevels) {
      refuse("the factor '{}' has {} levels; the limit is {}", column.name, column.levels.size(),
             kMostLevels);
    }
    variables_.predictors.push_back(std::move(predictor));
  }

  void add_the_rest(std::vector<Note>& notes) {
    variables_.predictors.reserve(frame_.columns.size());
    for (const Column& column : frame_.columns) {
      if (dropped_.contains(&column)) continue;
      if (variables_.time_given && column.name == variables_.time->name) {
        notes.push_back(
            {"column_left_out",
             fmt::format(
                 "Column '{}' orders the rows, so it is a predictor only if it is named as one.",
                 column.name)});
      }
      if (taken_.contains(&column)) continue;
      const std::string_view reason =
          factors_.contains(&column) ? "" : reason_to_leave_out(column, frame_.rows);
      if (reason.empty() || (!frame_.drop_missing && reason == "is empty")) {
        add(column);
      } else {
        notes.push_back({"column_left_out", fmt::format("Column '{}' {}, so it is not a predictor.",
                                                        column.name, reason)});
      }
    }
  }

  const Frame& frame_;
  const Roles& roles_;
  Variables variables_;
  std::set<const Column*> taken_, dropped_, factors_;
};

}  // namespace

Variables assign_roles(const Frame& frame, const Analysis& analysis, std::vector<Note>& notes) {
  return Assigner(frame, analysis).finish(notes);
}

Column column_or_formula(const Frame& frame, const std::string& text,
                         const std::vector<Index>& order) {
  if (is_formula(frame, text)) return formula::compute_column(formula::parse(text), frame, order);
  const Column& column = frame.at(text);
  if (!column.fault.empty()) throw InputError(column.fault);
  return column;
}

bool looks_back(const Frame& frame, const std::string& text) {
  return text.find('(') != std::string::npos && is_formula(frame, text) &&
         uses_earlier_rows(formula::parse(text));
}

std::vector<Index> order_by(const Column& column, Index rows) {
  return ordered_by(rows,
                    [&](Index row) { return std::isnan(column[row]) ? kInfinity : column[row]; });
}

Column as_factor(const Column& column, Index rows) {
  if (!column.fault.empty()) throw InputError(column.fault);
  if (column.has_levels()) return column;
  std::vector<double> values = present_values(column, rows);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  std::vector<std::string> levels;
  levels.reserve(values.size());
  for (const double value : values) levels.push_back(fmt::format("{}", value + 0.0));
  std::vector<double> codes(rows, kNaN);
  for (Index row = 0; row < rows; ++row) {
    if (std::isnan(column[row])) continue;
    codes[row] = static_cast<double>(std::lower_bound(values.begin(), values.end(), column[row]) -
                                     values.begin());
  }
  return Column::of(column.name, std::move(codes), std::move(levels), Column::Kind::factor);
}

}  // namespace ridgelab
