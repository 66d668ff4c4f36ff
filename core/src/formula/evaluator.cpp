#include "formula/evaluator.h"

#include <algorithm>

#include "ridgelab/text.h"

namespace ridgelab::formula {
namespace {

std::array<Id, 3> operands(const Node& node) { return {node.a, node.b, node.c}; }
bool is_computed(const Node& node) { return node.a != kNone; }

/// Marks all that the marked nodes depend on.
Marks with_operands(const Graph& graph, Marks marked) {
  for (Id id = graph.size() - 1; id >= 0; --id) {
    if (!marked[id]) continue;
    for (const Id operand : operands(graph[id])) {
      if (operand != kNone) marked[operand] = true;
    }
  }
  return marked;
}

/// The nodes that a search must compute again for each candidate. Those that also depend on the
/// variable of a search within it belong to that one.
Marks body_of(const Graph& graph, const Node& search) {
  Marks body(graph.size());
  body[search.a] = true;
  body = with_operands(graph, std::move(body));
  for (Id id = 0; id < graph.size(); ++id) {
    body[id] = body[id] && graph[id].variables >> static_cast<int>(search.value) == 1;
  }
  return body;
}

}  // namespace

Evaluator::Evaluator(const Graph& graph, const std::vector<Value>& outputs, Sizes sizes,
                     simd::Effort effort)
    : machine_{sizes.lanes, sizes.components, sizes.coefficients},
      effort_(effort),
      places_(graph.size()) {
  Marks used(graph.size());
  for (const Value output : outputs) used[output.id] = true;
  used = with_operands(graph, std::move(used));
  allocate(graph, used, outputs);

  Marks fixed(graph.size());
  Marks varying(graph.size());
  for (Id id = 0; id < graph.size(); ++id) {
    if (!used[id]) continue;
    initialize(graph, id);
    if (graph[id].variables == 0) (graph[id].fixed ? fixed : varying)[id] = true;
  }
  once_ = schedule(graph, fixed);
  each_run_ = schedule(graph, varying);
}

Index Evaluator::rows(Shape shape) const {
  if (shape == Shape::scalar) return 1;
  return shape == Shape::components ? machine_.components : machine_.coefficients;
}

/// A value that has been used for the last time gives up its place, so that a long program stays
/// in cache.
void Evaluator::allocate(const Graph& graph, const Marks& used, const std::vector<Value>& outputs) {
  const Id forever = graph.size();
  const auto passing = [&](Id id) {
    return is_computed(graph[id]) && !graph[id].fixed && graph[id].variables == 0;
  };
  std::vector<Id> last_use(graph.size(), kNone);
  for (const Value output : outputs) last_use[output.id] = forever;
  for (Id id = 0; id < graph.size(); ++id) {
    if (!used[id]) continue;
    for (const Id operand : operands(graph[id])) {
      if (operand == kNone) continue;
      last_use[operand] =
          std::max(last_use[operand], passing(id) && passing(operand) ? id : forever);
    }
  }

  std::vector<Index> offsets(graph.size());
  // For each shape, the nodes that have given up their places form a list.
  std::array<Id, 3> last_vacant{kNone, kNone, kNone};
  std::vector<Id> vacant_before(graph.size());
  const auto vacant = [&](Id id) -> Id& { return last_vacant[static_cast<int>(graph[id].shape)]; };
  Index size = 0;
  for (Id id = 0; id < graph.size(); ++id) {
    if (!used[id]) continue;
    if (Id& free = vacant(id); passing(id) && free != kNone) {
      offsets[id] = offsets[std::exchange(free, vacant_before[free])];
    } else {
      offsets[id] = std::exchange(size, size + rows(graph[id].shape) * machine_.lanes);
    }
    for (const Id operand : operands(graph[id])) {
      if (operand == kNone || last_use[operand] != id) continue;
      vacant_before[operand] = std::exchange(vacant(operand), operand);
      last_use[operand] = kNone;
    }
  }
  storage_.resize(size + kWide);
  for (Id id = 0; id < graph.size(); ++id)
    places_[id] = used[id] ? storage_.data() + offsets[id] : nullptr;
}

void Evaluator::initialize(const Graph& graph, Id id) {
  const Node& node = graph[id];
  const auto key = static_cast<int>(std::clamp(node.value, 0.0, 1e9));
  const Index lanes = machine_.lanes;
  if (node.op == Op::input) {
    inputs_.resize(std::max<std::size_t>({inputs_.size(), 32, key + 1U}));
    inputs_[key] = places_[id];
  }
  if (node.op == Op::variable) variables_[key] = places_[id];
  if (node.op == Op::constant) std::fill_n(places_[id], lanes, node.value);
  if (node.op == Op::count) std::fill_n(places_[id], lanes, rows(static_cast<Shape>(key)));
  if (node.op == Op::list) {
    const std::vector<double>& values = graph.list(node);
    if (std::ssize(values) != machine_.coefficients) {
      refuse("a list has {}, but the model has {}", counted(std::ssize(values), "number"),
             counted(machine_.coefficients, "penalised coefficient"));
    }
    for (Index j = 0; j < std::ssize(values); ++j)
      std::fill_n(places_[id] + j * lanes, lanes, values[j]);
  }
  needs_vectors_ = needs_vectors_ || (node.op >= Op::rotate && node.op <= Op::diagonal);
}

Evaluator::Program Evaluator::schedule(const Graph& graph, const Marks& wanted) {
  const auto operand = [&](Id id) -> simd::Operand {
    if (id == kNone) return {};
    return {places_[id], graph[id].shape == Shape::scalar ? 0 : machine_.lanes};
  };
  Program program(1);
  program[0].instructions.reserve(std::ranges::count(wanted, 1));
  for (Id id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (!wanted[id] || !is_computed(node)) continue;
    Stage& stage = program.back();
    if (node.op == Op::argmin) {
      stage.searches = true;
      stage.search = {node.domain,     machine_.lanes, places_[node.b],
                      places_[node.c], nullptr,        effort_};
      stage.variable = variables_[static_cast<int>(node.value)];
      stage.criterion = places_[node.a];
      stage.best = places_[id];
      stage.body = schedule(graph, body_of(graph, node));
      program.emplace_back();
      continue;
    }
    const Index count = rows(node.shape == Shape::scalar ? graph[node.a].shape : node.shape);
    stage.instructions.push_back(
        {node.op, count, places_[id], operand(node.a), operand(node.b), operand(node.c)});
    if (node.op == Op::quantile) {
      if (!networks_.contains(count)) networks_[count] = simd::sorting_network(count);
      stage.instructions.back().network = &networks_[count];
      scratch_.resize(std::max(std::ssize(scratch_), count * kWide));
      machine_.scratch = scratch_.data();
    }
  }
  return program;
}

double* Evaluator::input(int key) { return key < std::ssize(inputs_) ? inputs_[key] : nullptr; }

void Evaluator::broadcast(int key, std::span<const double> values) {
  if (double* place = input(key)) {
    for (const double value : values) place = std::fill_n(place, machine_.lanes, value);
  }
}

void Evaluator::assign(int key, std::span<const double> values) {
  if (double* place = input(key)) std::copy(values.begin(), values.end(), place);
}

void Evaluator::set_vectors(const double* vectors, bool shared) {
  machine_.vectors = vectors;
  machine_.vectors_shared = shared;
}

void Evaluator::run() {
  execute(once_);
  once_.clear();
  execute(each_run_);
}

void Evaluator::execute(const Program& program) {
  const Index lanes = machine_.lanes;
  for (const Stage& stage : program) {
    simd::execute(stage.instructions, machine_);
    if (!stage.searches) continue;
    const auto criterion = [&](const double* candidates, Index count, double* values) {
      for (Index j = 0; j < count; ++j) {
        if (stage.variable != nullptr) std::copy_n(candidates + j * lanes, lanes, stage.variable);
        execute(stage.body);
        std::copy_n(stage.criterion, lanes, values + j * lanes);
      }
    };
    simd::minimize(stage.search, criterion, stage.best);
  }
}

}  // namespace ridgelab::formula
