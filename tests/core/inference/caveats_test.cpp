#include "ridgelab/diagnose.h"
#include "tables.h"

namespace ridgelab::test {
namespace {

std::string note_of(const Result& result, const std::string& code) {
  const auto note = std::ranges::find(result.notes, code, &Note::code);
  return note == result.notes.end() ? "" : note->message;
}

TEST(Influence, EqualsRefittingWithoutEachRow) {
  const Matrix x = collinear(25, 3, 0.8, 1);
  const Frame frame = frame_of(x, response(x, Family::gaussian, 2));
  const Fit all = fit(frame, of_y(), {.residuals = true});
  const Table& rows = all.result.table("residuals");
  const Matrix full = with_ones(x);
  for (Index i = 0; i < 25; ++i) {
    const Fit rest = fit(rows_where(frame, [&](Index row) { return row != i; }), of_y(), {"ols"});
    const double h = full.row(i) * gram(full).inverse() * full.row(i).transpose();
    const double missed = frame.at("y")[i] - full.row(i).dot(column(rest));
    EXPECT_NEAR(rows.numbers("leverage")[i], h, 1e-10);
    EXPECT_NEAR(rows.numbers("studentized")[i],
                missed * std::sqrt(1 - h) / rest.result.fact("sigma"), 1e-9);
    EXPECT_NEAR(rows.numbers("cooks_distance")[i],
                (full * (column(all, "unbiased") - column(rest))).squaredNorm() /
                    (4 * std::pow(all.result.fact("sigma"), 2)),
                1e-9);
  }
}

TEST(Influence, CanBeLeftOutOfTheResiduals) {
  const Matrix x = normals(30, 3, 1);
  const Frame frame = frame_of(x, response(x, Family::gaussian, 2));
  const Fit full = fit(frame, of_y(), FitOptions{.residuals = true});
  const Fit plain = fit(frame, of_y(), FitOptions{.residuals = true, .influence = false});
  const Table& rows = plain.result.table("residuals");
  EXPECT_EQ(rows.find("leverage"), nullptr);
  EXPECT_EQ(rows.numbers("residual"), full.result.table("residuals").numbers("residual"));
}

TEST(Influence, NamesAMistypedRowInSmallAndLargeData) {
  for (const Index n : {50, 30000}) {
    Matrix x = normals(n, 3, 3);
    const Vector y = response(x, Family::gaussian, 4);
    EXPECT_TRUE(fit(frame_of(x, y), of_y()).result.notes.empty());
    x(41, 1) = 1000;
    EXPECT_THAT(note_of(fit(frame_of(x, y), of_y()).result, "influential_rows"),
                testing::StartsWith("Row 42 "));
    x(41, 1) = 1e9;
    EXPECT_THAT(messages_of(fit(frame_of(x, y), of_y()).result),
                testing::Contains(testing::StartsWith("Row 42 ")));
  }
}

TEST(Influence, InALargeGlmNamesAMistypedRowButNotThoseWithLargeMeans) {
  Matrix x = 2 * normals(20000, 3, 3);
  const Vector y = response(x, Family::poisson, 4);
  const Analysis counts = of_y({}, Family::poisson);
  EXPECT_THAT(messages_of(fit(frame_of(x, y), counts).result), testing::IsEmpty());
  x(41, 0) = 14;
  EXPECT_THAT(note_of(fit(frame_of(x, y), counts).result, "influential_rows"),
              testing::HasSubstr("42"));
}

TEST(Influence, NamesRowsThatTogetherCreateOrHideCollinearity) {
  Matrix x = normals(80, 3, 5);
  x.topRows(9).array() += 25;
  EXPECT_THAT(note_of(diagnose(frame_of(x, normals(80, 1, 6)), of_y()), "wild_rows"),
              testing::HasSubstr("Rows 1 to 9 lie far from the other rows, and create"));
  x = collinear(80, 3, 0.99, 7);
  x.row(10) << 4, -4, 0;
  x.row(20) << 0, 4, -4;
  const Frame frame = frame_of(x, normals(80, 1, 8));
  for (const Result& result : {diagnose(frame, of_y()), fit(frame, of_y()).result})
    EXPECT_THAT(note_of(result, "wild_rows"),
                testing::HasSubstr("Rows 11 and 21 lie far from the other rows, and hide"));
}

TEST(Influence, SeldomNamesARowOfCleanData) {
  int named = 0;
  for (unsigned seed = 1; seed <= 200; ++seed) {
    const Matrix x = collinear(20 + seed % 60, 2 + seed % 4, 0.9, seed);
    const Result result = diagnose(frame_of(x, response(x, Family::gaussian, 1000 + seed)), of_y());
    named += result.has_note("wild_rows") || result.has_note("influential_rows") ? 1 : 0;
  }
  EXPECT_LE(named, 10);
}

// R gives F = 111.4792 for the four slopes of Hald's cement data.
TEST(JointTests, ShowWhatHaldsDataStillTell) {
  const Frame hald = example("hald");
  const Fit ridge = fit(hald, of_y(), {.covariance = true});
  for (const Result& result : {ridge.result, diagnose(hald, of_y())}) {
    const Table& tests = result.table("dependences");
    EXPECT_THAT(tests.texts("terms"), testing::ElementsAre("x1, x2, x3, x4"));
    EXPECT_NEAR(tests.numbers("statistic")[0], 111.4792, 1e-4);
    EXPECT_NEAR(tests.numbers("p_value")[0], 4.756182e-07, 1e-12);
    EXPECT_THAT(result.verdict,
                testing::Contains(testing::HasSubstr("yet together they do matter")));
  }
  const Table& tests = ridge.result.table("dependences");
  ASSERT_EQ(tests.texts("combination")[0], "0.305 b(x1) + 0.957 b(x2) - 0.275 b(x3) - b(x4)");
  const Vector weights{{0, 0.305, 0.957, -0.275, -1}};
  double variance = 0;
  for (Index j = 0; j < 5; ++j)
    variance +=
        weights[j] *
        weights.dot(vector_of(ridge.result.table("unbiased_covariance").columns[j + 1].numbers));
  EXPECT_NEAR(tests.numbers("estimate")[0], weights.dot(column(ridge, "unbiased")), 1e-10);
  EXPECT_NEAR(tests.numbers("conf_high")[0] - tests.numbers("estimate")[0],
              2.306004135 * std::sqrt(variance), 1e-8);
}

TEST(CoefficientTable, LabelsItsTwoEstimatorsAndSaysWhereTheyDisagree) {
  const Fit ridge = fit(example("longley"), {.roles = {.response = "employed"}});
  const Table& table = ridge.result.tables[0];
  EXPECT_EQ(table.find("std_error")->group, "Ridge");
  EXPECT_EQ(table.find("conf_low")->group, "Least squares");
  EXPECT_THAT(note_of(ridge.result, "outside_interval"), testing::HasSubstr("year"));

  const Matrix x = normals(90, 2, 9);
  const Frame frame = frame_of(x, response(x, Family::binomial, 10));
  const Fit logistic = fit(frame, of_y({}, Family::binomial), {.ratios = true});
  const Table& ratios = logistic.result.table("ratios");
  EXPECT_DOUBLE_EQ(ratios.numbers("conf_low")[1], std::exp(column(logistic, "conf_low")[1]));
  EXPECT_EQ(ratios.find("conf_low")->group, "Maximum likelihood");
  EXPECT_EQ(logistic.result.fact("events"), response(x, Family::binomial, 10).sum());
  EXPECT_THAT([&] { fit(frame, of_y(), {.ratios = true}); }, refused("the identity link has none"));
}

/// The share of pairs of independent AR(1) series of 30 values whose tests are withheld.
double share_withheld(double phi, Vcov vcov) {
  constexpr int pairs = 400;
  int withheld = 0;
  for (unsigned seed = 1; seed <= pairs; ++seed) {
    Matrix series = normals(30, 2, seed);
    for (Index t = 1; t < 30; ++t) series.row(t) += phi * series.row(t - 1);
    Frame frame = frame_of(series.leftCols(1), series.col(1));
    add_cells(frame, "t", [](Index i) { return i; });
    Analysis analysis = of_y();
    analysis.roles.time = "t";
    analysis.vcov = vcov;
    withheld += std::isnan(column(fit(frame, analysis, {"ols"}), "p_value")[1]) ? 1 : 0;
  }
  return static_cast<double>(withheld) / pairs;
}

TEST(SpuriousRegression, IsSuspectedOfRandomWalksAndSeldomOfStationarySeries) {
  EXPECT_GT(share_withheld(1, Vcov::automatic), 0.85);
  EXPECT_LT(share_withheld(0.3, Vcov::automatic), 0.03);
  EXPECT_EQ(share_withheld(1, Vcov::hac), 0);
}

}  // namespace
}  // namespace ridgelab::test
