#include "analysis/encode.h"

#include <cmath>
#include <map>
#include <unordered_map>

#include "base/text.h"
#include "model/lags.h"
#include "model/rows.h"
#include "model/timeline.h"

namespace ridgelab {
namespace {

/// What a label stands for if it is a number or a truth value, and otherwise NaN.
double value_of(std::string_view label) {
  if (const std::string word = folded(label); word == "true" || word == "false")
    return word == "true" ? 1 : 0;
  return number_in(label);
}

/// A row for each level of the column, with a 1 under the known level that it is. Where no label
/// is the same, one of the same value will do, as "01" does for 1, but only if there is just one.
/// A column of numbers is not `spelt`, and always goes by value.
Matrix match_levels(const Column& factor, bool spelt, const std::vector<std::string>& known,
                    const std::vector<Index>& rows, Index first_row) {
  std::unordered_map<std::string_view, Index> by_label;
  std::multimap<double, Index> by_value;
  for (Index place = 0; place < std::ssize(known); ++place) {
    by_label[known[place]] = place;
    if (const double value = value_of(known[place]); !std::isnan(value))
      by_value.emplace(value, place);
  }
  Matrix indicators = Matrix::Zero(std::ssize(factor.levels), std::ssize(known));
  for (const Index code : levels_present(factor, rows)) {
    const std::string& label = factor.levels[code];
    const double value = value_of(label);
    const std::size_t alike = std::isnan(value) ? 0 : by_value.count(value);
    if (by_label.contains(label) && (spelt || alike < 2)) {
      indicators(code, by_label[label]) = 1;
      continue;
    }
    if (alike == 1) {
      indicators(code, by_value.find(value)->second) = 1;
      continue;
    }
    const Index row = first_row + 1 + *std::find_if(rows.begin(), rows.end(), [&](Index r) {
                        return factor[r] == static_cast<double>(code);
                      });
    if (alike == 0) {
      refuse("column '{}' has the new level '{}' in row {}; the model knows {}", factor.name, label,
             row, listed(known));
    }
    const auto first = by_value.lower_bound(value);
    refuse("column '{}' has {} in row {}, which could be the level '{}' or '{}'; read it as text",
           factor.name, label, row, known[first->second], known[std::next(first)->second]);
  }
  return indicators;
}

/// A column of truth values as ones and zeros.
Column as_numbers(const Column& column, Index rows) {
  std::vector<double> by_code;
  for (const std::string& label : column.levels) {
    if (const std::string word = folded(label); word != "true" && word != "false") {
      refuse("column '{}' holds text such as '{}', but the model was fitted to numbers",
             column.name, label);
    }
    by_code.push_back(value_of(label));
  }
  std::vector<double> values(rows, kNaN);
  for (Index row = 0; row < rows; ++row) {
    if (!std::isnan(column[row])) values[row] = by_code.at(static_cast<Index>(column[row]));
  }
  return Column::of(column.name, std::move(values));
}

/// Lags in new data, by the model's own time, step and group. Few models have any.
class ModelLags : public formula::EarlierRows {
 public:
  ModelLags(const Model& model, const Frame& data) : model_(model), data_(data) {}

  std::vector<Index> by(Index steps) override {
    if (lags_) return lags_->by(steps);
    const Column* time = model_.time.empty() ? nullptr : data_.find(model_.time);
    if (time != nullptr) periods_ = periods_of(*time, data_.rows);
    if (!model_.group.empty()) {
      if (data_.find(model_.group) == nullptr && model_.group.find('(') == std::string::npos)
        refuse("lag and diff stay within each '{}', but the data has no such column", model_.group);
      group_ = as_factor(column_or_formula(data_, model_.group), data_.rows);
    }
    lags_.emplace(data_.rows, time, periods_ ? &*periods_ : nullptr, group_ ? &*group_ : nullptr,
                  model_.time_step);
    return lags_->by(steps);
  }

 private:
  const Model& model_;
  const Frame& data_;
  std::optional<Periods> periods_;
  std::optional<Column> group_;
  std::optional<Lags> lags_;
};

}  // namespace

Design encode(const Model& model, const Frame& data, const std::vector<double>& centers,
              const Analysis* observed, const Run& run) {
  ModelLags lags(model, data);
  const auto read = [&](const std::string& text) { return column_or_formula(data, text, &lags); };
  Variables variables;
  std::vector<bool> spelt;
  variables.predictors.reserve(model.terms.size());
  for (const Term& term : model.terms) {
    // Columns mostly come in the model's order, and a search for each of 20,000 takes a second.
    const std::size_t place = variables.predictors.size();
    const bool in_place = place < data.columns.size() && data.columns[place].name == term.name;
    Column column = in_place        ? data.columns[place]
                    : term.computed ? read(term.name)
                                    : data.at(term.name);
    if (!column.fault.empty()) throw InputError(column.fault);
    spelt.push_back(column.has_levels());
    if (!term.levels.empty()) column = as_factor(column, data.rows);
    if (term.levels.empty() && !column.levels.empty()) column = as_numbers(column, data.rows);
    variables.predictors.push_back({std::move(column), term.computed});
  }
  if (!model.offset.empty()) variables.offset = read(model.offset);
  if (observed != nullptr) {
    variables.response = read(model.response);
    if (!observed->roles.weights.empty()) variables.weights = read(observed->roles.weights);
  }
  Missing unused;
  std::vector<Index> rows = usable_rows(data, variables, run, unused);

  const auto layout = std::make_shared<Layout>();
  layout->family = observed == nullptr ? Family::gaussian : model.family;
  layout->first_row = data.first_row;
  layout->intercept = model.intercept;
  if (model.intercept) layout->sources.push_back(Layout::ones());
  for (std::size_t t = 0; t < model.terms.size(); ++t) {
    const Term& term = model.terms[t];
    const Column& column = variables.predictors[t].column;
    if (term.levels.empty()) {
      layout->sources.push_back(layout->view(column));
      continue;
    }
    const Index width = std::ssize(term.levels) - (term.has_baseline ? 1 : 0);
    layout->add_factor(
        column, match_levels(column, spelt[t], term.levels, rows, data.first_row).rightCols(width));
  }
  if (observed != nullptr && !model.classes.empty()) {
    const Column labels = as_factor(*variables.response, data.rows);
    layout->add_factor(labels, match_levels(labels, variables.response->has_levels(), model.classes,
                                            rows, data.first_row)
                                   .col(1));
  } else if (observed != nullptr && !rows.empty()) {
    prepare_response(variables, *observed, rows, data);
    layout->sources.push_back(layout->view(*variables.response));
  } else {
    layout->sources.push_back(Layout::zeros());
  }
  if (variables.offset) layout->offset = layout->view(*variables.offset);
  if (variables.weights) layout->weights = layout->view(*variables.weights);
  layout->names = model.coefficient_names();
  layout->names.push_back(model.response);
  layout->shift.assign(centers.begin(), centers.end());
  layout->shift.resize(padded(std::ssize(layout->sources)));
  layout->plan_blocks(std::ssize(rows));
  return {layout, std::move(rows)};
}

}  // namespace ridgelab
