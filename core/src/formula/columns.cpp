#include "formula/columns.h"

#include <cmath>

#include "base/lists.h"
#include "formula/checker.h"
#include "formula/evaluator.h"
#include "formula/mistakes.h"
#include "ridgelab/text.h"

namespace ridgelab::formula {
namespace {

/// Each column that a formula reads becomes an input, keyed by its place in `columns`.
class ColumnChecker : public Checker {
 public:
  ColumnChecker(Graph& graph, const Frame& frame, EarlierRows* earlier)
      : Checker(graph), frame_(frame), earlier_(earlier) {}

  std::vector<Column> columns;

 private:
  Value resolve(const Expr& expr) override {
    if (expr.is_call("lag") || expr.is_call("diff")) {
      if (earlier_ == nullptr) expr.fail(fmt::format("'{}' cannot be used here", expr.name));
      if (expr.args.empty() || expr.args.size() > 2)
        expr.fail("this takes a series, and perhaps a number of steps");
      const Column series = compute_column(expr.args[0], frame_, earlier_);
      const Value earlier = read(lagged(series, expr.args.size() == 2 ? steps(expr.args[1]) : 1));
      return expr.name == "lag" ? earlier : read(series) - earlier;
    }
    const Column* column = expr.kind == Expr::Kind::name ? frame_.find(expr.name) : nullptr;
    if (column == nullptr) return {};
    if (!column->fault.empty()) throw InputError(column->fault);
    if (!column->codes.empty()) return read(column->unlabelled(frame_.rows));
    if (column->has_levels())
      expr.fail(fmt::format("column '{}' holds text, not numbers", column->name));
    return read(*column);
  }

  [[nodiscard]] std::vector<std::string> known_names() const override {
    return mapped(frame_.columns, &Column::name);
  }

  [[nodiscard]] std::string noun() const override { return "column"; }

  [[nodiscard]] std::string unknown_function(const std::string& name) const override {
    return unknown_column_function(name);
  }

  Value read(Column column) {
    columns.push_back(std::move(column));
    return {&graph(), graph().input(static_cast<int>(columns.size()) - 1, Shape::scalar)};
  }

  [[nodiscard]] static Index steps(const Expr& expr) {
    if (expr.kind != Expr::Kind::number || expr.number < 1 ||
        expr.number != std::floor(expr.number)) {
      expr.fail("the number of steps is a whole number, 1 or more");
    }
    return static_cast<Index>(std::min(expr.number, 1e15));
  }

  [[nodiscard]] Column lagged(const Column& series, Index by) const {
    const auto value_in = [&](Index row) { return row == EarlierRows::kNone ? kNaN : series[row]; };
    return Column::of(series.name, mapped(earlier_->by(by), value_in));
  }

  const Frame& frame_;
  EarlierRows* earlier_;
};

/// Refuses a function of a whole vector, such as `mean`, which a row has no use for.
void refuse_summaries(const Expr& expr) {
  for (const Expr& arg : expr.args) refuse_summaries(arg);
  if (expr.kind != Expr::Kind::call || !is_plain_name(expr.name)) return;
  const bool of_one = expr.args.size() == 1 && (expr.name == "min" || expr.name == "max");
  if (of_one || std::ranges::count(Checker::functions(), expr.name) >
                    std::ranges::count(Checker::functions(true), expr.name))
    expr.fail(fmt::format("'{}' cannot be used here: a formula over columns works row by row",
                          expr.name));
}

}  // namespace

Column compute_column(const Expr& expr, const Frame& frame, EarlierRows* earlier) {
  Graph graph;
  ColumnChecker checker(graph, frame, earlier);
  Value result;
  try {
    result = checker.check_scalar(expr);
  } catch (const InputError&) {
    if (!frame.columns.empty()) refuse_summaries(expr);
    throw;
  }
  for (Id id = 0; id < graph.size(); ++id) {
    if (graph[id].shape != Shape::scalar) expr.fail("a formula over columns works row by row");
  }
  const Index lanes = std::min<Index>(padded(frame.rows + 1), 512);
  Evaluator evaluator(graph, {result}, {.lanes = lanes});

  std::vector<double> values(frame.rows);
  for (Index first = 0; first < frame.rows; first += lanes) {
    const Index count = std::min(lanes, frame.rows - first);
    for (int key = 0; key < std::ssize(checker.columns); ++key) {
      double* input = evaluator.input(key);
      for (Index i = 0; input != nullptr && i < count; ++i)
        input[i] = checker.columns[key][first + i];
    }
    evaluator.run();
    std::copy_n(evaluator[result], count, values.begin() + first);
  }

  for (Index row = 0; row < frame.rows; ++row) {
    if (std::isfinite(values[row])) continue;
    values[row] = kNaN;
    const auto missing = [&](const Column& column) { return std::isnan(column[row]); };
    if (std::ranges::any_of(checker.columns, missing)) continue;
    std::vector<std::string> inputs;
    for (const Column& column : checker.columns)
      inputs.push_back(fmt::format("{} is {}", column.name, column[row]));
    refuse("{} has no finite value in row {}{}{}", expr.text(), frame.first_row + row + 1,
           inputs.empty() ? "" : ", where ", listed(inputs));
  }
  return Column::of(expr.text(), std::move(values));
}

}  // namespace ridgelab::formula
