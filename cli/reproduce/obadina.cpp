#include <fmt/format.h>

#include <algorithm>

#include "cli/reproduce/reproduction.h"
#include "cli/reproduce/rows.h"

namespace ridgelab::cli::papers {
namespace {

/// The rows of one cell, in the study's order of methods.
struct Race {
  std::vector<Row> rows;

  [[nodiscard]] const Row& of(const std::string& method) const {
    return *std::ranges::find(rows, method, [](const Row& row) { return row.text("method"); });
  }

  [[nodiscard]] const std::string& least(const std::string& measure) const {
    const auto loss = [&](const Row& row) { return row.number(measure); };
    return std::ranges::min_element(rows, {}, loss)->text("method");
  }

  /// The best method, and then any that are tied with it: "ols = mrr".
  [[nodiscard]] std::string leaders() const {
    std::string names = least("mse");
    for (const Row& row : rows) {
      if (row.flag("tied")) names += " = " + row.text("method");
    }
    return names;
  }

  [[nodiscard]] bool both_beat_ols() const {
    return std::max(of("mrr").number("mse"), of("lkm").number("mse")) < of("ols").number("mse");
  }
};

class ObadinaTable {
 public:
  /// `cell` has the rows of equal slopes and then those of rising ones, as the study lists them.
  void add(const std::string& printed, const std::vector<Row>& cell) {
    const auto middle = cell.begin() + std::ssize(cell) / 2;
    const Race equal{{cell.begin(), middle}};
    const Race rising{{middle, cell.end()}};
    winners_.add(cell.front().fields({"p", "sigma2", "correlation", "n"}));
    winners_.extend({{"printed", printed},
                     {"equal_slopes", equal.leaders()},
                     {"agrees", equal.of(printed).leads()},
                     {"by_plug_in", equal.least("plug_in_mse")},
                     {"rising_slopes", rising.leaders()}});
    add_losses("equal", equal);
    add_losses("rising", rising);

    (printed == "mrr" ? mrr_ : lkm_).count(equal.of(printed).leads());
    plug_in_.count(equal.least("plug_in_mse") == printed);
    rising_.count(rising.of(printed).leads());
    beaten_equal_.count(equal.both_beat_ols());
    beaten_rising_.count(rising.both_beat_ols());
    ols_wins_.count(rising.of("ols").flag("best"));
    if (cell.front().number("sigma2") == 10) {
      noisy_printed_.count(printed == "mrr");
      noisy_.count(equal.of("mrr").leads());
    }
  }

  void report(Reproduction& work) const {
    work.say(fmt::format(
        "With slopes that are all 1, {} printed wins of mrr are reproduced, and {} of lkm. Ranking "
        "by plug-in MSE gives the printed winner in {} cells.",
        mrr_.text(), lkm_.text(), plug_in_.text()));
    work.say(fmt::format(
        "Equal slopes are the very target that mrr shrinks toward. With the slopes 1, ..., p, "
        "least squares is best in {} cells.",
        ols_wins_.text()));
    work.say(fmt::format(
        "The abstract finds mrr best whenever the error variance is 10. It is in {} such cells of "
        "the paper's Table 1, and in {} here with equal slopes.",
        noisy_printed_.text(), noisy_.text()));
    work.score("Table 1: wins of mrr, equal slopes", mrr_);
    work.score("Table 1: wins of lkm, equal slopes", lkm_);
    work.score("Table 1: all, equal slopes, by plug-in MSE", plug_in_);
    work.score("Table 1: all, rising slopes", rising_);
    work.score("Abstract: both beat OLS, equal slopes", beaten_equal_);
    work.score("Abstract: both beat OLS, rising slopes", beaten_rising_);
    work.add(winners_);
    work.add(losses_);
  }

 private:
  void add_losses(const std::string& slopes, const Race& race) {
    losses_.add(race.rows.front().fields({"p", "sigma2", "correlation", "n"}));
    losses_.extend({{"slopes", slopes}});
    for (const Row& row : race.rows) {
      const std::string& method = row.text("method");
      losses_.extend({{method, row.number("mse")}, {method + "_se", row.number("mse_se")}});
    }
  }

  Table winners_{"table_1", "Table 1: the best method, and any that are tied with it"};
  Table losses_{"losses", "Our MSEs, with Monte Carlo standard errors"};
  Score mrr_, lkm_, plug_in_, rising_, beaten_equal_, beaten_rising_, ols_wins_;
  Score noisy_printed_, noisy_;
};

}  // namespace

void reproduce_obadina(Reproduction& work) {
  const Result study = work.simulate("study.toml");
  const Table printed = work.printed("table-1.csv");
  ObadinaTable table;
  for (const Row& row : rows_with(printed)) {
    table.add(row.text("best"),
              rows_with(study.table("results"), row.fields({"p", "sigma2", "correlation", "n"})));
  }
  table.report(work);
}

}  // namespace ridgelab::cli::papers
