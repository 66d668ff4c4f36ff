#include <fmt/format.h>

#include <map>

#include "cli/reproduce/reproduction.h"
#include "ridgelab/compare.h"

namespace ridgelab::cli::papers {
namespace {

/// Equations 20 to 23.
constexpr std::array proposed_rules{"ck_min", "kl_hm", "kl_med", "kl_fm"};

std::string hybrid_with(const char* rule) { return fmt::format("ridge_pca(k={}, r=kept)", rule); }

/// The abstract claims that one of the proposed hybrids has the least MSE throughout.
void judge_hybrids(Reproduction& work, const Table& results) {
  Score most;
  std::string strongest;
  std::map<std::string, Score> by_beta;
  for (const char* rule : proposed_rules) {
    Score leads;
    std::map<std::string, Score> parts;
    for (const Row& row : rows_with(results, {{"method", hybrid_with(rule)}})) {
      leads.count(row.leads());
      parts[row.text("beta")].count(row.leads());
    }
    work.score(fmt::format("Abstract: the hybrid with {} is best, or tied", rule), leads);
    if (!strongest.empty() && leads.held <= most.held) continue;
    most = leads;
    strongest = hybrid_with(rule);
    by_beta = std::move(parts);
  }
  std::string detail;
  for (const auto& [beta, score] : by_beta) {
    detail += fmt::format("{}{} with beta {}", detail.empty() ? "" : ", ", score.text(), beta);
  }
  work.say(fmt::format(
      "The abstract finds one new hybrid best throughout. The nearest to that here is {}, which is "
      "best or tied in {} cells: {}.",
      strongest, most.text(), detail));
}

Table best_of_each_cell(const Table& results) {
  Table cells{"cells", "The best method of each cell"};
  double cell = 0;
  for (const Row& best : rows_with(results, {{"best", true}})) {
    // Methods that are identical in a cell are all marked.
    if (std::exchange(cell, best.number("cell")) == best.number("cell")) continue;
    cells.add(best.fields({"n", "p", "rho", "sigma", "beta", "method", "mse", "mse_se"}));
  }
  return cells;
}

/// Section 2.3.2 compares the MSE matrix of the hybrid with those of least squares and ridge.
Table dominance_on_hald(const Reproduction& work) {
  const Frame hald = example_data("hald.csv");
  Analysis analysis = work.analysis({.response = "y"});
  analysis.methods = work.study("study.toml").options;
  Table table{"dominance", "The hybrid with each proposed rule, on Hald's cement data"};
  for (const char* rule : proposed_rules) {
    for (const std::string& rival : {std::string("ols"), fmt::format("ridge(k={})", rule)}) {
      const Result pair =
          compare(hald, analysis, {.methods = {hybrid_with(rule), rival}, .test_share = 0});
      const std::vector<double>& mse = pair.table("methods").numbers("mse");
      table.add({{"rule", rule},
                 {"rival", rival},
                 {"hybrid_mse", mse[0]},
                 {"rival_mse", mse[1]},
                 {"finding", pair.verdict.back()}});
    }
  }
  return table;
}

}  // namespace

void reproduce_alabi(Reproduction& work) {
  const Result study = work.simulate("study.toml");
  work.say(
      "The paper's simulation design and tables were not available to us. This runs its 21 methods "
      "on a design of our own, and claims no agreement with its figures.");
  work.say(study.verdict.front());
  judge_hybrids(work, study.table("results"));
  work.add(study.table("ranking"));
  work.add(dominance_on_hald(work));
  work.add(best_of_each_cell(study.table("results")));
}

}  // namespace ridgelab::cli::papers
