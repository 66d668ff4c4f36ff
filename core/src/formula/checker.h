#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formula/graph.h"
#include "formula/syntax.h"

namespace ridgelab::formula {

/// Checks formulas and adds them to a graph. It knows the operators and the functions; a subclass
/// says what names mean.
class Checker {
 public:
  explicit Checker(Graph& graph) : graph_(graph) {}
  virtual ~Checker() = default;

  Value check(const Expr& expr);
  Value check_scalar(const Expr& expr);

  /// The built-in ones that work element by element, or else all of them.
  static std::vector<std::string> functions(bool elementwise = false);

 protected:
  /// What a name stands for, or a call of something other than a built-in function. No value if it
  /// is unknown.
  virtual Value resolve(const Expr& expr) = 0;
  /// What to suggest for an unknown name, and what to call one.
  [[nodiscard]] virtual std::vector<std::string> known_names() const = 0;
  [[nodiscard]] virtual std::string noun() const { return "name"; }
  /// What to say of a call of something unknown.
  [[nodiscard]] virtual std::string unknown_function(const std::string& name) const;
  /// `argmin` and `solve`.
  virtual Value search(const Expr& call);

  Value number(double x) { return {&graph_, graph_.constant(x)}; }
  Graph& graph() { return graph_; }

 private:
  Value check_call(const Expr& call);
  Value check_list(const Expr& list);

  Graph& graph_;
  int depth_ = 0;
  int steps_ = 0;
};

}  // namespace ridgelab::formula
