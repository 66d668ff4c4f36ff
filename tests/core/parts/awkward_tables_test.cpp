#include <atomic>

#include "ridgelab/text.h"
#include "tables.h"

namespace ridgelab::test {
namespace {

struct AwkwardTable {
  Frame frame;
  Analysis analysis = of_y();
  /// A series or a panel, which needs all its rows at once.
  bool in_time = false;
};

/// Each of its features makes the first rows misleading.
AwkwardTable awkward_table(unsigned seed) {
  std::mt19937_64 engine(seed);
  const auto below = [&](Index count) { return static_cast<Index>(engine() % count); };
  const auto sometimes = [&] { return below(3) == 0; };
  const Index rows = 12 * (10 + below(10));
  const Matrix z = normals(rows, 4, seed);
  AwkwardTable table{{.rows = rows}};
  Frame& frame = table.frame;
  const Index start = below(rows / 3);
  add_cells(frame, "x", [&](Index i) { return z(i, 0); });
  add_cells(frame, "y", [&](Index i) { return z(i, 0) + 5 * z(i, 1) + z(i, 2); });
  if (sometimes())
    add_cells(frame, "late", [&](Index i) { return i < start ? kNaN : 1e5 + z(i, 1); });
  if (sometimes())
    add_cells(frame, "ends", [&](Index i) { return i > rows - start ? kNaN : z(i, 3); });
  if (sometimes()) add_cells(frame, "blank", [](Index) { return kNaN; });
  if (sometimes()) add_cells(frame, "name", [](Index i) { return fmt::format("n{}", i); });
  if (sometimes())
    add_cells(frame, "sorted", [&](Index i) { return fmt::format("s{}", 9 - 4 * i / rows); });
  if (sometimes()) add_cells(frame, "cycle", [](Index i) { return fmt::format("c{}", i % 23); });
  if (sometimes())
    add_cells(frame, "late_text", [&](Index i) { return i < start ? "" : i % 5 < 2 ? "u" : "v"; });
  if (sometimes()) {
    const Index distinct = sometimes() ? rows - 1 : rows;
    add_cells(frame, "id", [&](Index i) { return i % distinct; });
  }
  if (sometimes()) {
    add_cells(frame, "code", [&](Index i) { return 12 - 5 * i / rows; });
    table.analysis.roles.factors = {"code"};
  }
  if (below(4) == 0) {
    table.in_time = true;
    const Index units = sometimes() ? 1 : 12;
    add_cells(frame, "when", [&](Index i) { return 1800 + i / units; });
    if (units > 1) add_cells(frame, "unit", [&](Index i) { return fmt::format("u{}", i % units); });
  }
  return table;
}

/// As Dask does it: through packets, merged in pairs. Text that is all missing has no type.
Fit fit_partitions(const Parts& parts, const Analysis& analysis, const FitOptions& options) {
  const auto read = [&](Index index) {
    Frame part = parts.read(index);
    for (Column& column : part.columns) {
      if (column.levels.empty()) column.kind = Column::Kind::number;
    }
    return part;
  };
  const std::function<Packet(const Packet&, Index, Index)> answer = [&](const Packet& request,
                                                                        Index first, Index end) {
    if (end - first == 1) return summarize_part(read(first), first, analysis, request);
    const Index middle = (first + end) / 2;
    return merge_summaries(answer(request, first, middle), answer(request, middle, end));
  };
  return fit(
      read(0), [&](const Packet& request) { return answer(request, 0, parts.count); }, analysis,
      options);
}

void expect_same_fit(const Fit& parted, const Fit& whole) {
  ASSERT_EQ(parted.model.coefficient_names(), whole.model.coefficient_names());
  EXPECT_EQ(parted.result.fact("n"), whole.result.fact("n"));
  EXPECT_LT(gap(column(parted), column(whole)), 1e-7);
  EXPECT_THAT(
      parted.result.tables[0].numbers("std_error"),
      testing::Pointwise(testing::NanSensitiveDoubleNear(
                             1e-7 * column(whole, "std_error").maxCoeff<Eigen::PropagateNumbers>()),
                         whole.result.tables[0].numbers("std_error")));
  EXPECT_EQ(parted.result.facts.texts("vcov"), whole.result.facts.texts("vcov"));
  EXPECT_EQ(messages_of(parted.result), messages_of(whole.result));
}

TEST(AwkwardTables, GiveOneResultFromMemoryChunksAndPartitions) {
  for (unsigned seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    const AwkwardTable table = awkward_table(seed);
    const FitOptions options{seed % 2 == 0 ? "ridge(k=0.1)" : "ridge(k=auto)"};
    const Fit whole = fit(table.frame, table.analysis, options);
    const auto streamed = [&] {
      return fit(chunks_of(table.frame, 1 + seed % 7), table.analysis, options);
    };
    const auto spread = [&] {
      return fit_partitions(chunks_of(table.frame, 12 + seed % 20), table.analysis, options);
    };
    if (table.in_time) {
      EXPECT_THROW(streamed(), NeedsAllRows);
      EXPECT_THROW(spread(), NeedsAllRows);
    } else {
      expect_same_fit(streamed(), whole);
      expect_same_fit(spread(), whole);
    }
  }
}

TEST(AwkwardTables, PredictTheFittedValuesOfAnyOfTheirRows) {
  for (unsigned seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    const AwkwardTable table = awkward_table(seed);
    const Fit fitted =
        fit(table.frame, table.analysis, {.method = "ridge(k=0.1)", .residuals = true});
    const Table& residuals = fitted.result.table("residuals");
    std::vector<double> by_row(table.frame.rows, kNaN);
    for (std::size_t i = 0; i < residuals.rows(); ++i)
      by_row[static_cast<std::size_t>(residuals.numbers("row")[i]) - 1] =
          residuals.numbers("fitted")[i];

    std::mt19937_64 engine(seed);
    std::vector<Index> rows(1 + engine() % 20);
    std::vector<double> want;
    for (Index& row : rows) {
      row = static_cast<Index>(engine() % table.frame.rows);
      want.push_back(by_row[row]);
    }
    const Frame some = rows_of(table.frame, rows);
    for (const Result& got :
         {predict(fitted.model, some), predict(fitted.model, chunks_of(some, 3))}) {
      EXPECT_THAT(got.tables[0].numbers("predictions"),
                  testing::Pointwise(testing::NanSensitiveDoubleNear(1e-8), want));
    }
  }
}

TEST(AwkwardTables, OfPlainNumbersTakeOnePass) {
  Frame frame = frame_of(normals(6000, 2, 1), normals(6000, 1, 2));
  add_cells(frame, "id", [](Index i) { return i; });
  add_cells(frame, "blank", [](Index) { return kNaN; });
  add_cells(frame, "built", [](Index i) { return 1990 + i % 10; });
  const Parts parts = chunks_of(frame, 1000);
  std::atomic<int> reads_of_the_last = 0;
  const auto read = [&](Index index) {
    reads_of_the_last += index == 5 ? 1 : 0;
    return parts.read(index);
  };
  expect_same_fit(fit(Parts{6, read}, of_y()), fit(frame, of_y()));
  EXPECT_EQ(reads_of_the_last, 1);
}

TEST(AwkwardTables, GiveTheSameRobustErrorsInParts) {
  for (const Index rows : {240, 5000}) {
    const Matrix x = collinear(rows, 3, 0.8, 3);
    for (const Family family : {Family::gaussian, Family::poisson}) {
      Frame frame =
          frame_of(x, response(x, family, 5)
                          .cwiseProduct((x.col(0).array() > 1).select(4, Vector::Ones(rows))));
      add_cells(frame, "w", [&](Index i) { return i % 50 == 3 ? kNaN : 1.0 + i % 3; });
      add_cells(frame, "g",
                [&](Index i) { return fmt::format("g{}", i % 7 + 7 * (4 * i / rows)); });
      for (const Vcov vcov : {Vcov::automatic, Vcov::hc3, Vcov::cluster, Vcov::hac}) {
        SCOPED_TRACE(fmt::format("{} {} {}", rows, name_of(family), name_of(vcov)));
        Analysis analysis = of_y({}, family);
        analysis.vcov = vcov;
        analysis.roles.predictors = {"x1", "x2", "x3"};
        analysis.roles.weights = "w";
        if (vcov == Vcov::cluster) analysis.roles.group = "g";
        const FitOptions options{family == Family::gaussian ? "ridge(k=auto)" : "ridge(k=0.1)"};
        const Fit whole = fit(frame, analysis, options);
        EXPECT_NE(whole.result.facts.texts("vcov")[0], "classical");
        const Fit spread = fit_partitions(chunks_of(frame, rows / 3), analysis, options);
        expect_same_fit(fit(chunks_of(frame, rows / 11), analysis, options), whole);
        expect_same_fit(spread, whole);
        EXPECT_LT(gap(column(spread, "conf_low"), column(whole, "conf_low")), 1e-7);
      }
    }
  }
}

TEST(AwkwardTables, MayHaveAFactorOfManyLevels) {
  Frame frame = frame_of(normals(6000, 2, 1), normals(6000, 1, 2));
  add_cells(frame, "site", [](Index i) { return fmt::format("s{}", i / 24); });
  Analysis analysis = of_y();
  analysis.roles.factors = {"site"};
  expect_same_fit(fit(chunks_of(frame, 500), analysis), fit(frame, analysis));

  frame.columns.pop_back();
  add_cells(frame, "site", [](Index i) { return fmt::format("s{}", i / 200); });
  for (const bool dependent : {false, true}) {
    // Then sums by level lose too many digits, and the parts are asked for reflections.
    if (dependent) add_cells(frame, "area", [](Index i) { return i / 200; });
    expect_same_fit(fit_partitions(chunks_of(frame, 2500), analysis, {"ridge(k=cv)"}),
                    fit(frame, analysis, {"ridge(k=cv)"}));
  }
}

TEST(AwkwardTables, LeaveOutAnIdOnlyIfItsValuesShowOne) {
  const auto terms_with = [](auto cell) {
    Frame frame = frame_of(normals(9000, 1, 1), normals(9000, 1, 2));
    add_cells(frame, "id", cell);
    const std::size_t terms = fit(frame, of_y()).model.terms.size();
    EXPECT_EQ(fit(chunks_of(frame, 2000), of_y()).model.terms.size(), terms);
    return terms;
  };
  EXPECT_EQ(terms_with([](Index i) { return 7 * i; }), 1);
  EXPECT_EQ(terms_with([](Index i) { return i % 5000; }), 2);
  EXPECT_EQ(terms_with([](Index i) { return std::sqrt(i); }), 2);
}

}  // namespace
}  // namespace ridgelab::test
