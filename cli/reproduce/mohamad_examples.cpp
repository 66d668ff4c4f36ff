#include <algorithm>
#include <cmath>
#include <optional>

#include "cli/reproduce/reproduction.h"
#include "ridgelab/compare.h"
#include "ridgelab/diagnose.h"
#include "ridgelab/text.h"

namespace ridgelab::cli::papers {
namespace {

/// Half of the second decimal place, to which most of the slopes are printed.
constexpr double slope_rounding = 0.005;
/// The error variance of the standardised response that the printed HK column of Table 7 implies.
constexpr double implied_s2 = 0.1015;

struct Example {
  int table = 0;
  std::string subject;
  /// The study file whose family, methods and settings are used.
  std::string study;
  /// The predictors are in the order of the printed rows.
  Roles roles;
  /// Where to get data that is not shipped.
  std::string source;
  /// Whether to probe it with the first slope unpenalised.
  bool free_first_slope = false;

  [[nodiscard]] bool is_in(const Frame& data) const {
    const auto has = [&](const std::string& name) { return data.find(name) != nullptr; };
    return has(roles.response) && std::ranges::all_of(roles.predictors, has);
  }

  [[nodiscard]] std::string columns() const {
    std::vector<std::string> names = roles.predictors;
    names.insert(names.begin(), roles.response);
    return listed(names);
  }
};

/// Another reading of the paper, which is shown but never counted as agreement.
struct Probe {
  Analysis analysis;
  std::string text;
};

/// An example's standardised slopes by every estimator, beside the printed ones.
class SlopeComparison {
 public:
  SlopeComparison(Reproduction& work, const Example& example, const Frame& data)
      : work_(work),
        example_(example),
        data_(data),
        study_(work.study(example.study)),
        analysis_(work.analysis(example.roles)),
        printed_(work.printed(fmt::format("table-{}.csv", example.table))) {
    analysis_.family = study_.family;
    analysis_.methods = study_.options;
    analysis_.methods.scale = Scale::sd;
    analysis_.methods.scale_y = study_.family.linear();
  }

  [[nodiscard]] const Analysis& analysis() const { return analysis_; }

  void report(const std::optional<Probe>& probe = std::nullopt) {
    const std::string name = fmt::format("Table {}", example_.table);
    table_ = {fmt::format("table_{}", example_.table),
              fmt::format("{}: standardised slopes for {}{}", name, example_.subject,
                          probe ? ". The probe has " + probe->text : "")};
    const Result ours = slopes(analysis_);
    const std::optional<Result> probed =
        probe ? std::optional(slopes(probe->analysis)) : std::nullopt;
    add_column("r", "correlation", ours, probed);
    for (std::size_t m = 0; m < mohamad_estimators.size(); ++m) {
      add_column(mohamad_estimators[m], ours.table("methods").texts("method").at(m), ours, probed);
    }
    work_.say(fmt::format("{} ({}, {} rows): {} columns agree to two decimals{}.", name,
                          example_.subject, ours.fact("n"), columns_.text(),
                          agreeing_.empty() ? "" : ", namely " + listed(agreeing_)));
    if (probe)
      work_.say(fmt::format("Probe of {}: with {}, {}.", name, probe->text, probe_finding()));
    work_.score(name + ": columns", columns_);
    work_.score(name + ": signs", signs_);
    work_.keep_notes(name, ours);
    work_.add(table_);
  }

 private:
  [[nodiscard]] std::string probe_finding() const {
    if (!explained_.empty()) return listed(explained_) + " would agree as well";
    const auto proposed = [&](const std::string& column) {
      std::vector<double> values;
      for (const Row& row : rows_with(table_, {{"estimator", mohamad_estimators.back()}})) {
        values.push_back(row.number(column));
      }
      return fmt::format("({:.3g})", fmt::join(values, ", "));
    };
    return fmt::format("the proposed rule's slopes go from {} to {}, where the paper has {}",
                       proposed("ours"), proposed("probe"), proposed("printed"));
  }

  [[nodiscard]] Result slopes(const Analysis& analysis) const {
    return compare(data_, analysis, {.methods = study_.methods, .test_share = 0});
  }

  void add_column(const std::string& estimator, const std::string& method, const Result& ours,
                  const std::optional<Result>& probed) {
    Score agreed;
    Score explained;
    for (std::size_t j = 0; j < printed_.rows(); ++j) {
      const Row printed(printed_, j);
      const std::vector<Field> term{{"term", data_.at(example_.roles.predictors[j]).name}};
      const auto slope_in = [&](const Result& result) {
        return rows_with(result.table("standardized"), term).at(0).number(method);
      };
      const double figure = printed.number(estimator);
      const bool agrees = std::abs(slope_in(ours) - figure) <= slope_rounding;
      agreed.count(agrees);
      explained.count(probed && std::abs(slope_in(*probed) - figure) <= slope_rounding);
      signs_.count(slope_in(ours) * figure > 0);
      table_.add({{"estimator", estimator},
                  {"method", method},
                  term.front(),
                  {"printed", figure},
                  {"ours", slope_in(ours)},
                  {"agrees", agrees}});
      if (probed) table_.extend({{"probe", slope_in(*probed)}});
    }
    columns_.count(agreed.held == agreed.of);
    if (agreed.held == agreed.of) {
      agreeing_.push_back(estimator);
    } else if (explained.held == explained.of) {
      explained_.push_back(estimator);
    }
  }

  Reproduction& work_;
  const Example& example_;
  const Frame& data_;
  Study study_;
  Analysis analysis_;
  Table printed_;
  Table table_;
  Score columns_, signs_;
  std::vector<std::string> agreeing_, explained_;
};

void compare_philippines(Reproduction& work) {
  const Example example{7,
                        "Philippine unemployment",
                        "linear.toml",
                        {"unemployment", {"cpi", "wpi", "labor", "population", "household"}}};
  const Frame data = example_data("philippines.csv");
  SlopeComparison comparison(work, example, data);
  Analysis probe = comparison.analysis();
  const Result described = diagnose(data, probe);
  const double sd =
      rows_with(described.table("descriptives"), {{"variable", "unemployment"}}).at(0).number("sd");
  probe.sigma2 = implied_s2 * sd * sd;
  comparison.report(Probe{probe, fmt::format("s2 set to {}", implied_s2)});
}

std::array<Example, 2> outside_examples() {
  return {{{2,
            "breast cancer",
            "logistic.toml",
            {"diagnosis", {"radius_mean", "perimeter_mean", "area_mean"}},
            "the Wisconsin diagnostic breast cancer data. It is on Kaggle, and in R: "
            "write.csv(mclust::wdbc, 'wdbc.csv')",
            true},
           {4,
            "children in Botswana",
            "poisson.toml",
            {"children", {"yearborn", "age"}},
            "Botswana's Demographic and Health Survey of 1988. In R: "
            "write.csv(wooldridge::fertil2, 'fertil2.csv')"}}};
}

}  // namespace

void reproduce_mohamad_examples(Reproduction& work) {
  const std::array examples = outside_examples();
  const std::vector<Frame>& files = work.options().data;
  for (const Frame& data : files) {
    if (examples[0].is_in(data) || examples[1].is_in(data)) continue;
    refuse("a --data file needs the columns {} ({}), or {} ({})", examples[0].columns(),
           examples[0].subject, examples[1].columns(), examples[1].subject);
  }
  compare_philippines(work);
  for (const Example& example : examples) {
    const auto holds = [&](const Frame& data) { return example.is_in(data); };
    if (std::count_if(files.begin(), files.end(), holds) > 1) {
      refuse("two --data files hold the data on {}; give one", example.subject);
    }
    const auto data = std::find_if(files.begin(), files.end(), holds);
    if (data == files.end()) {
      work.note({"data_needed", fmt::format("Table {} is left out. It needs --data FILE with {}.",
                                            example.table, example.source)});
      continue;
    }
    SlopeComparison comparison(work, example, *data);
    std::optional<Probe> probe;
    if (example.free_first_slope) {
      probe = {comparison.analysis(), "the first slope unpenalised"};
      probe->analysis.roles.unpenalized = {example.roles.predictors.front()};
    }
    comparison.report(probe);
  }
}

}  // namespace ridgelab::cli::papers
