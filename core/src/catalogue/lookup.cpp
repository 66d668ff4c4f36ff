#include "catalogue/lookup.h"

#include <mutex>
#include <unordered_map>

#include "ridgelab/text.h"

namespace ridgelab::catalogue {

const std::vector<Found>& formulas() {
  static const std::vector<Found> all = [] {
    std::vector<Found> found;
    for (const Formula& entry : criteria()) found.push_back({Found::Kind::criterion, entry});
    for (const Formula& entry : terms()) found.push_back({Found::Kind::term, entry});
    for (const Formula& entry : rules_for_k()) found.push_back({Found::Kind::rule, entry, "k"});
    for (const Formula& entry : rules_for_d()) found.push_back({Found::Kind::rule, entry, "d"});
    for (const Formula& entry : rules_for_r()) found.push_back({Found::Kind::rule, entry, "r"});
    return found;
  }();
  return all;
}

std::optional<Found> find_formula(std::string_view name, const MethodOptions* users) {
  if (users != nullptr) {
    for (const auto& [signature, formula] : users->rules) {
      if (trimmed(id_of(signature)) == name) return Found{Found::Kind::users, {signature, formula}};
    }
  }
  static const auto by_id = [] {
    std::unordered_map<std::string_view, const Found*> all;
    for (const Found& found : formulas()) all.emplace(id_of(found.entry.signature), &found);
    return all;
  }();
  const auto found = by_id.find(name);
  return found == by_id.end() ? std::nullopt : std::optional(*found->second);
}

std::shared_ptr<const formula::Expr> parsed(std::string_view text, bool users_own) {
  const auto parse = [&] { return std::make_shared<const formula::Expr>(formula::parse(text)); };
  if (users_own) return parse();
  static std::mutex lock;
  static std::unordered_map<std::string_view, std::shared_ptr<const formula::Expr>> kept;
  const std::lock_guard guard(lock);
  std::shared_ptr<const formula::Expr>& own = kept[text];
  return own ? own : own = parse();
}

}  // namespace ridgelab::catalogue
