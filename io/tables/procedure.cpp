#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/tables/wording.h"
#include "ridgelab/catalogue.h"

namespace ridgelab::io {
namespace {

/// Empty unless a criterion chose the parameter. A rule or a number speaks for itself in the
/// method's text.
std::string chosen_by(const MethodCall& call, const std::string& parameter) {
  constexpr std::array criteria{"auto", "reml", "gcv", "cp", "min_mse", "loocv", "cv"};
  for (const auto& [name, value] : call.arguments) {
    if (name == parameter && std::ranges::count(criteria, value) > 0) {
      return " chosen by the " + criterion_words(value);
    }
  }
  return "";
}

std::string sentence_on_method(const Result& result, int digits) {
  const std::string method = fact_text(result, "method");
  const std::string tuning = fact_text(result, "tuning");
  const Table* parameters = result.find("parameters");
  if (parameters == nullptr || method.empty()) {
    return tuning.empty() ? "" : fmt::format("Cross-validation used {}.", tuning);
  }
  if (method == "ols" || method == "ml") {
    return family_of(result).linear() ? "The method is least squares."
                                      : "The method is maximum likelihood.";
  }
  const std::string complete = with_defaults(result.facts.texts("method").front());
  const MethodCall call = split_method(complete);
  std::vector<std::string> values;
  for (const Series& parameter : parameters->columns) {
    if (parameter.size() == 0) continue;
    values.push_back(fmt::format("{} = {}{}", parameter.name, cell_of(parameter, 0, digits).text,
                                 tuning.empty() ? chosen_by(call, parameter.name) : ""));
  }
  return fmt::format("The method is {}{}{}{}{}.", complete, values.empty() ? "" : ", with ",
                     fmt::join(values, " and "), tuning.empty() ? "" : ", tuned on ", tuning);
}

/// The degrees of freedom of the tests. The sentence starts with a space, as it follows another.
std::string sentence_on_freedom(const Result& result, int digits) {
  const Series* fact = result.facts.find("vcov_df");
  if (lacks_intervals(result) || fact == nullptr || fact->numbers.empty()) return "";
  const double df = fact->numbers.front();
  if (std::isnan(df)) return "";
  if (std::isinf(df)) return " Tests use the normal distribution.";
  const std::string count = cell_of(*fact, 0, digits).text;
  const Table* coefficients = result.find("coefficients");
  if (result.kind == Result::Kind::fit && coefficients != nullptr &&
      coefficients->find("df") != nullptr) {
    return fmt::format(" Each t test has its own degrees of freedom, as few as {} for a slope.",
                       count);
  }
  return fmt::format(" Tests use t with {} degree{} of freedom.", count, df == 1 ? "" : "s");
}

}  // namespace

std::string criterion_words(const std::string& name) {
  if (name == "loocv") return "leave-one-out error";
  if (name == "cv" || name == "cv1se") return "cross-validated error";
  if (name == "auto") return "REML criterion with a weak prior";
  return name == "min_mse" ? "plug-in MSE" : label_of(name) + " criterion";
}

std::string sentence_on_errors(const Result& result, int digits) {
  std::string kind = fact_text(result, "vcov");
  if (kind.empty()) return "";
  const std::string group = fact_text(result, "group");
  const std::string clusters = fact_text(result, "clusters");
  if (result.facts.texts("vcov").front() == "cluster") {
    if (!group.empty()) kind += " by " + group;
    if (!clusters.empty()) kind += ", in " + clusters + " clusters";
  }
  const std::string reason = fact_text(result, "vcov_reason");
  return fmt::format("Standard errors are {}{}{}.{}", kind, reason.empty() ? "" : ", because ",
                     reason, sentence_on_freedom(result, digits));
}

std::string sentence_on_intervals(const Result& result) {
  if (result.kind != Result::Kind::fit || lacks_intervals(result)) return "";
  const std::string kind = fact_text(result, "intervals");
  if (kind == "unbiased") return "Intervals and p-values are those of the unshrunk fit.";
  const std::string start = "Intervals and p-values rest on the estimator's sampling variance";
  if (kind == "sampling") return start + ", and ignore its bias.";
  return kind == "plug-in" ? start + " plus its squared plug-in bias." : "";
}

std::vector<std::string> procedure_of(const Result& result, int digits) {
  std::vector<std::string> sentences{sentence_on_method(result, digits),
                                     sentence_on_errors(result, digits)};
  // Unbiased intervals stand under their own estimator's heading, which says the same.
  if (fact_text(result, "intervals") != "unbiased")
    sentences.push_back(sentence_on_intervals(result));
  std::erase(sentences, "");
  return sentences;
}

}  // namespace ridgelab::io
