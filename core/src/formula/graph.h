#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "simd/operations.h"
#include "simd/search.h"

namespace ridgelab::formula {

using simd::Domain;
using simd::Op;

enum class Shape { scalar, components, coefficients };

/// A node's place in its graph. Operands come before their users.
using Id = int;
inline constexpr Id kNone = -1;

inline constexpr int kDeepestSearch = 3;

struct Node {
  Op op;
  Shape shape = Shape::scalar;
  Id a = kNone, b = kNone, c = kNone;
  /// A constant's value, an input's key, a list's index, the shape counted, or the level of a
  /// search's variable.
  double value = 0;
  Domain domain = Domain::positive;
  /// The same in every run of an evaluator, so that it is computed once.
  bool fixed = true;
  /// A bit for each level of search whose variable this depends on.
  std::uint32_t variables = 0;
  /// Nodes with the same latest operand form a list, in which `Graph` looks for a repeat. These are
  /// the head of the list of this node's users, and the next in the list that it is in itself.
  Id last_user = kNone, previous = kNone;
};

/// All the formulas of a run. Asking twice for the same operation gives the same node, so whatever
/// methods have in common is computed once.
class Graph {
 public:
  /// With `fixed_vectors`, every run has the same eigenvectors.
  explicit Graph(bool fixed_vectors = false) : fixed_vectors_(fixed_vectors) { nodes_.reserve(64); }

  const Node& operator[](Id id) const { return nodes_[id]; }
  [[nodiscard]] Id size() const { return static_cast<Id>(nodes_.size()); }
  [[nodiscard]] const std::vector<double>& list(const Node& node) const;
  [[nodiscard]] std::optional<double> constant_value(Id id) const;

  Id constant(double value);
  /// A constant for each coefficient.
  Id list(std::vector<double> values);
  /// How many values a vector of this shape has.
  Id count(Shape shape);
  Id input(int key, Shape shape, bool fixed = false);
  /// The variable of a search that is nested in `level` others.
  Id variable(int level);
  Id argmin(Id variable, Id body, Domain domain, Id low, Id high);
  /// Elementwise operands that are not scalars must have one shape.
  Id apply(Op op, Id a, Id b = kNone, Id c = kNone);

 private:
  Id simplified(Op op, Id a, Id b, Id c);
  Id whole_power(Id base, int exponent);
  Id intern(Node node);

  bool fixed_vectors_;
  std::vector<Node> nodes_;
  std::vector<std::vector<double>> lists_;
  /// The heads of the lists of the nodes that have no operand, by a hash of their values.
  static constexpr std::size_t kLeafLists = 251;
  std::vector<Id> last_leaves_ = std::vector<Id>(kLeafLists, kNone);
};

/// A node with its graph, so that C++ can write formulas as formulas.
struct Value {
  Graph* graph = nullptr;
  Id id = kNone;

  [[nodiscard]] Shape shape() const { return (*graph)[id].shape; }
  [[nodiscard]] Value number(double x) const { return {graph, graph->constant(x)}; }
  [[nodiscard]] Value apply(Op op) const { return {graph, graph->apply(op, id)}; }
  [[nodiscard]] Value apply(Op op, Value b) const { return {graph, graph->apply(op, id, b.id)}; }
  [[nodiscard]] Value apply(Op op, Value b, Value c) const {
    return {graph, graph->apply(op, id, b.id, c.id)};
  }
  explicit operator bool() const { return id != kNone; }
};

inline Value operator+(Value a, Value b) { return a.apply(Op::add, b); }
inline Value operator-(Value a, Value b) { return a.apply(Op::subtract, b); }
inline Value operator*(Value a, Value b) { return a.apply(Op::multiply, b); }
inline Value operator/(Value a, Value b) { return a.apply(Op::divide, b); }
inline Value operator<=(Value a, Value b) { return a.apply(Op::less_equal, b); }
inline Value operator-(double a, Value b) { return b.number(a) - b; }
inline Value operator*(double a, Value b) { return b.number(a) * b; }
inline Value operator/(double a, Value b) { return b.number(a) / b; }
inline Value sum(Value a) { return a.apply(Op::sum); }
inline Value sqrt(Value a) { return a.apply(Op::sqrt); }
inline Value squared(Value a) { return a * a; }

}  // namespace ridgelab::formula
