#include "io/stored_result.h"
#include "io/tables/render.h"
#include "tests/io/support.h"

namespace ridgelab::io {
namespace {

Result grouped_fit() {
  Result result{.kind = Result::Kind::fit,
                .verdict = {"The series drift."},
                .notes = {{"non_stationary", "The series drift."}, {"rows", "A row was dropped."}}};
  result.facts.add({{"method", "ridge(k=cv)"},
                    {"intervals", "unbiased"},
                    {"level", 0.95},
                    {"vcov", "hac"},
                    {"vcov_reason", "the residuals are correlated"},
                    {"vcov_df", 7},
                    {"tuning", "10 forward folds"}});
  const auto real = [](const char* name, std::vector<double> values, const char* group,
                       Series::Role role, const char* label = "") {
    return Series{
        .name = name, .numbers = std::move(values), .group = group, .label = label, .role = role};
  };
  using enum Series::Role;
  result.tables.push_back({.name = "coefficients",
                           .columns = {{"term", Series::Kind::text, {}, {"a", "b"}},
                                       real("estimate", {1.5, 2.5}, "Ridge", estimate),
                                       real("std_error", {1.25, 2.25}, "Ridge", other, "SE"),
                                       real("unbiased", {2, 6}, "Least squares", other, "Estimate"),
                                       real("conf_low", {1, 5}, "Least squares", lower),
                                       real("conf_high", {3, 7}, "Least squares", upper)}});
  Table parameters{.name = "parameters", .shape = Table::Shape::record};
  parameters.add({{"k", 0.25}});
  result.tables.push_back(parameters);
  return result;
}

std::string coefficients_in(Format format, const Result& result = grouped_fit(),
                            std::size_t width = 1000) {
  return render(result, format, {.table = "coefficients", .width = width});
}

}  // namespace

TEST(Groups, TextSpansTheColumnsAndMarksAnEstimateOutsideItsInterval) {
  EXPECT_THAT(coefficients_in(Format::text), testing::StartsWith(R"(Coefficients
      --- Ridge ----  ------- Least squares --------
Term  Estimate    SE  Estimate  Lower 95%  Upper 95%
----  --------  ----  --------  ---------  ---------
a         1.5   1.25         2          1          3
b         2.5†  2.25         6          5          7
† Outside)"));
}

TEST(Groups, ANarrowScreenDividesTheTableBetweenThem) {
  EXPECT_THAT(coefficients_in(Format::text, grouped_fit(), 45),
              HasSubstr("\n\n      ------- Least squares --------\nTerm  Estimate  Lower"));
}

TEST(Groups, ALongHeadingWidensItsColumns) {
  Result result = grouped_fit();
  for (const int j : {1, 2}) result.tables[0].columns[j].group = "Principal components";
  EXPECT_THAT(coefficients_in(Format::text, result),
              HasSubstr("      Principal components  ------- Least squares --------\n"
                        "Term        Estimate    SE  Estimate"));
}

TEST(Groups, EachFormatNamesThem) {
  EXPECT_THAT(coefficients_in(Format::markdown),
              HasSubstr("| Term | Ridge: Estimate | Ridge: SE | Least squares: Estimate |"));
  EXPECT_THAT(coefficients_in(Format::latex),
              HasSubstr(R"( & \multicolumn{2}{c}{Ridge} & \multicolumn{3}{c@{}}{Least squares} \\)"
                        "\n\\cmidrule(lr){2-3}\\cmidrule(l){4-6}\n"));
  EXPECT_THAT(coefficients_in(Format::json),
              HasSubstr(R"("column_groups": {"coefficients": [{"name": "Ridge", )"
                        R"("columns": ["estimate", "std_error"]}, {"name": "Least squares")"));
  EXPECT_THAT(coefficients_in(Format::csv), HasSubstr("Ridge: estimate, std_error."));
}

TEST(Groups, TheySurviveStorage) {
  EXPECT_EQ(coefficients_in(Format::text, result_from_json(store_result(grouped_fit()))),
            coefficients_in(Format::text));
}

TEST(Groups, LeastSquaresIsShownOnce) {
  Result result = grouped_fit();
  std::vector<Series>& columns = result.tables[0].columns;
  for (Series& column : columns) column.group = column.label = "";
  columns[3].role = Series::Role::duplicate;
  EXPECT_THAT(coefficients_in(Format::markdown, result),
              HasSubstr("| Term | Estimate | Std. error | Lower 95% | Upper 95% |"));
  EXPECT_THAT(coefficients_in(Format::csv, result), HasSubstr("std_error,unbiased,"));
}

TEST(Caveats, TheyTravelWithEveryExport) {
  for (const Format format :
       {Format::text, Format::json, Format::csv, Format::markdown, Format::latex}) {
    for (const char* table : {"", "coefficients", "parameters", "facts"}) {
      const std::string text = render(grouped_fit(), format, {.table = table, .width = 1000});
      for (const char* caveat :
           {"The series drift.", "A row was dropped.", "k = 0.25, tuned on 10 forward folds",
            "are HAC", "the residuals are correlated", "7 degrees of freedom"}) {
        EXPECT_THAT(text, HasSubstr(caveat)) << name_of(format) << ' ' << table;
      }
    }
  }
}

TEST(Caveats, AWarningInTheVerdictIsNotRepeated) {
  const std::string text = render(grouped_fit(), Format::text);
  EXPECT_EQ(text.find("The series drift."), text.rfind("The series drift."));
}

TEST(Caveats, CsvHoldsThemInTheFirstRowOfALastColumn) {
  Result result{.tables = {{.name = "correlations"}}, .notes = {{"code", "Mind, please."}}};
  for (const char* term : {"a", "b"}) result.tables[0].add({{"term", term}, {"notes", 1}});
  EXPECT_EQ(render(result, Format::csv), "term,notes,notes_\na,1,\"Mind, please.\"\nb,1,\n");
  result.tables[0].shape = Table::Shape::columns;
  EXPECT_EQ(render(result, Format::csv), "term,notes\na,1\nb,1\n");
}

}  // namespace ridgelab::io
