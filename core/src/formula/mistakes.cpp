#include "formula/mistakes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/lists.h"
#include "formula/checker.h"
#include "ridgelab/names.h"
#include "ridgelab/text.h"

namespace ridgelab::formula {
namespace {

std::vector<std::string> column_functions() {
  std::vector<std::string> names{"lag", "diff"};
  std::ranges::move(Checker::functions(true), std::back_inserter(names));
  return names;
}

bool reads_only_columns(const Frame& frame, const Expr& expr) {
  if (expr.kind == Expr::Kind::name) return frame.find(expr.name) != nullptr;
  const bool named_call = expr.kind == Expr::Kind::call && is_plain_name(expr.name);
  return (!named_call || contains(column_functions(), expr.name)) &&
         std::ranges::all_of(expr.args,
                             [&](const Expr& arg) { return reads_only_columns(frame, arg); });
}

/// Refuses a faulty formula whose real trouble is the name of a column.
void refuse_if_a_name(const Frame& frame, const std::string& text) {
  const std::string lowered = folded(text);
  if (text.find('`') != std::string::npos) return;
  std::vector<std::string> odd_names;
  for (const Column& column : frame.columns) {
    // A name such as 2020 reads as a number.
    if (!is_plain_name(column.name) && std::isnan(number_in(column.name)) && !column.name.empty())
      odd_names.push_back(column.name);
  }
  if (const std::string* near = nearest_name(text, odd_names);
      near != nullptr && lowered.find(folded(*near)) == std::string::npos) {
    throw InputError(unknown_name("column", text, odd_names));
  }
  for (const std::string& name : odd_names) {
    if (lowered.find(folded(name)) != std::string::npos)
      refuse("in the formula '{}', write the name of the column in backquotes: `{}`", text, name);
  }
  const auto is_column = [&](const std::string& word) { return frame.find(word) != nullptr; };
  const auto is_called = [&](const std::string& name) { return lowered.starts_with(name + "("); };
  if (std::ranges::none_of(words_in(text), is_column) &&
      std::ranges::none_of(column_functions(), is_called)) {
    static_cast<void>(frame.at(text));
  }
}

}  // namespace

Expr parse_over(const Frame& frame, const std::string& text) {
  Expr expr;
  try {
    expr = parse(text);
  } catch (const InputError&) {
    if (text.size() <= kLongestFormula) refuse_if_a_name(frame, text);
    throw;
  }
  if (!reads_only_columns(frame, expr)) refuse_if_a_name(frame, text);
  return expr;
}

const Column& column_named(const Frame& frame, const std::string& text) {
  if (const Column* column = frame.find(text)) return *column;
  if (text == ".") refuse("unknown column '.'; to use all the other columns, name no predictors");
  const std::vector<std::string> words = words_in(text);
  const auto is_column = [&](const std::string& word) { return frame.find(word) != nullptr; };
  if (words.size() < 2 || !std::ranges::all_of(words, is_column)) return frame.at(text);
  if (text.find(':') != std::string::npos)
    refuse("unknown column '{}'; an interaction is the product {}", text, fmt::join(words, "*"));
  refuse("unknown column '{}'; {} are columns, and a list of them takes commas", text,
         listed(words));
}

std::string unknown_column_function(const std::string& name) {
  constexpr std::string_view as_factor = "name the column as a factor instead";
  constexpr auto advice = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"ln", "the natural logarithm is log"},
      {"I", "formulas are arithmetic already, so leave it out"},
      {"poly", "give each power as a predictor, such as x and x^2"},
      {"factor", as_factor},
      {"as.factor", as_factor},
      {"C", as_factor},
      {"scale", "predictors are centred and scaled before they are penalised"},
  });
  for (const auto& [foreign, words] : advice) {
    if (name == foreign) return fmt::format("unknown function '{}'; {}", name, words);
  }
  return unknown_name("function", name, column_functions());
}

}  // namespace ridgelab::formula
