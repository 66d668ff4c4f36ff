#include <chrono>

#include "data/dataset.h"
#include "ridgelab/text.h"
#include "tables.h"

namespace ridgelab::test {
namespace {

using testing::ElementsAre;

Frame noise(Index rows) { return frame_of(normals(rows, 1, 1), normals(rows, 1, 2)); }

/// The time and the group that are found, as "time/group".
std::string found_in(const Frame& frame, Roles roles = {}) {
  roles.response = "y";
  roles.predictors = {"x1"};
  const Model model = Dataset(frame, {.roles = roles}).model();
  return model.time + "/" + model.group;
}

template <class Cell>
std::string found_with(Index rows, const std::string& name, Cell cell) {
  Frame frame = noise(rows);
  add_cells(frame, name, cell);
  return found_in(frame);
}

/// Six states over eight years, state by state. Each has a level of its own in x1 and in y.
Frame states() {
  Frame frame{.rows = 48};
  const Matrix z = normals(48, 2, 3);
  const auto x = [&](Index row) { return z(row, 0) + static_cast<double>(Index{row / 8}); };
  add_cells(frame, "state", [](Index row) { return fmt::format("s{}", row / 8); });
  add_cells(frame, "when", [](Index row) { return 2001 + row % 8; });
  add_cells(frame, "x1", x);
  add_cells(frame, "y", [&](Index row) {
    return 5 * static_cast<double>(Index{row / 8}) - x(row) + 0.1 * z(row, 1);
  });
  return frame;
}

Fit on_lag(const Frame& frame, Roles roles = {}) {
  roles.response = "y";
  roles.predictors = {"lag(x1)"};
  return fit(frame, Analysis{.roles = roles}, {"ols"});
}

double day_of(int year, int month, int day) {
  const std::chrono::sys_days date(std::chrono::year(year) / month / day);
  return static_cast<double>(date.time_since_epoch().count());
}

TEST(Timeline, TimeIsKnownByItsValues) {
  EXPECT_EQ(found_with(20, "Jahr", [](Index i) { return 2014 - i; }), "Jahr/");
  EXPECT_EQ(found_with(20, "t", [](Index i) { return 1900 + 5 * i; }), "t/");
  EXPECT_EQ(found_with(20, "t", [](Index i) { return 1990 + static_cast<double>(i) / 12; }), "t/");
  EXPECT_EQ(found_with(20, "t", [](Index i) { return 202001 + i / 12 * 100 + i % 12; }), "t/");
  EXPECT_EQ(found_with(20, "t", [](Index i) { return 20200101 + i / 9 * 100 + i % 9 * 3; }), "t/");
  EXPECT_EQ(found_with(20, "Year", [](Index i) { return i + 1; }), "Year/");
  for (const char* form : {"20{:02}Q{}", "20{:02}-0{}", "20{:02}-W{}", "20{:02}-01-0{} 12:00"}) {
    const auto label = [&](Index i) { return fmt::format(fmt::runtime(form), i / 4, i % 4 + 1); };
    EXPECT_EQ(found_with(20, "t", label), "t/") << form;
  }
  EXPECT_EQ(found_with(20, "t", [](Index i) { return fmt::format("20{:02}-{:02}", i, i + 1); }),
            "t/");
  EXPECT_EQ(found_with(20, "t", [](Index i) { return 1990 + std::min<Index>(i, 18); }), "t/");
}

TEST(Timeline, MeasurementsAreNotTime) {
  EXPECT_EQ(found_with(20, "miles_per_year", [](Index i) { return 3000 + 731 * i; }), "/");
  EXPECT_EQ(found_with(12, "grams", [](Index i) { return 1900 + i * i; }), "/");
  EXPECT_EQ(found_with(5, "kelvin", [](Index i) { return 1700 + 100 * i; }), "/");
  EXPECT_EQ(found_with(60, "year_built", [](Index i) { return 1980 + i * 7 % 20; }), "/");
  EXPECT_EQ(found_with(20, "row", [](Index i) { return i + 1; }), "/");
}

TEST(Timeline, NoUnitIsFoundByChance) {
  std::mt19937_64 engine(1);
  int found = 0;
  for (int draw = 0; draw < 300; ++draw) {
    Frame houses = noise(12 + draw % 60);
    add_cells(houses, "built", [&](Index) { return 1990 + engine() % 10; });
    for (const unsigned range : {3, 8, 30, 200})
      add_cells(houses, fmt::format("count{}", range), [&](Index) { return engine() % range; });
    add_cells(houses, "street", [&](Index) { return fmt::format("s{}", engine() % 12); });
    found += found_in(houses).ends_with('/') ? 0 : 1;
  }
  EXPECT_LE(found, 1);
}

TEST(Timeline, TheUnitIsWhatMakesTheTimesUnique) {
  Frame frame = states();
  EXPECT_EQ(found_in(frame), "when/state");
  EXPECT_EQ(found_in(frame, {.drop = {"state", "when"}}), "when/state");
  EXPECT_EQ(found_in(frame, {.group = "none"}), "/");
  EXPECT_EQ(found_in(frame, {.time = "none"}), "/");
  EXPECT_FALSE(Dataset(frame, of_y()).time_ordered());

  add_cells(frame, "code", [](Index row) { return 90 - row / 8; });
  add_cells(frame, "towns", [](Index row) { return row / 4; });
  EXPECT_EQ(found_in(frame), "when/state");
  add_cells(frame, "crop", [](Index row) { return fmt::format("c{}", (row / 8 + row % 8) % 6); });
  EXPECT_EQ(found_in(frame), "/");
  EXPECT_EQ(found_in(frame, {.group = "crop"}), "when/crop");
  frame.columns.pop_back();
  frame.columns.erase(frame.columns.begin());
  EXPECT_EQ(found_in(frame), "when/code");
}

TEST(Timeline, TheFirstRowsOfALongTableRuleOutOnlyWhatAllWould) {
  Frame frame = noise(6000);
  add_cells(frame, "when", [](Index row) { return 2001 + row / 2000; });
  EXPECT_EQ(found_in(frame), "/");
  EXPECT_THAT([&] { on_lag(frame); }, refused("the same 'when'"));
  add_cells(frame, "person", [](Index row) { return row % 2000; });
  EXPECT_EQ(found_in(frame), "when/person");
  EXPECT_EQ(found_in(frame, {.group = "person"}), "when/person");
}

TEST(Timeline, MonthsAreNotUnits) {
  Frame frame = noise(48);
  add_cells(frame, "year", [](Index row) { return 2001 + row / 12; });
  add_cells(frame, "month", [](Index row) { return 1 + row % 12; });
  EXPECT_EQ(found_in(frame), "/");
}

TEST(Lags, StayWithinAUnitInAnyOrderOfRows) {
  const Frame frame = states();
  Matrix x(42, 1);
  Vector y(42);
  for (Index row = 0, i = 0; row < 48; ++row) {
    if (row % 8 == 0) continue;
    x(i, 0) = frame.at("x1")[row - 1];
    y[i++] = frame.at("y")[row];
  }
  std::vector<Index> order(48);
  for (Index i = 0; i < 48; ++i) order[i] = i * 11 % 48;
  const Frame shuffled = rows_of(frame, order);
  const Fit fitted = on_lag(shuffled);
  const Vector want = normal_equations(x, y, Vector::Zero(1));
  EXPECT_LT(gap(column(fitted), want), 1e-12);
  EXPECT_THAT(fitted.result.facts.texts("group"), ElementsAre("state"));

  const std::vector<double> got = predict(fitted.model, frame).tables[0].numbers("predictions");
  EXPECT_TRUE(std::isnan(got[8]));
  EXPECT_NEAR(got[9], want[0] + want[1] * frame.at("x1")[8], 1e-12);
  Frame nameless = frame;
  nameless.columns.erase(nameless.columns.begin());
  EXPECT_THAT([&] { predict(fitted.model, nameless); }, refused("within each 'state'"));
}

TEST(Lags, DoNotJumpAGap) {
  const Frame frame = states();
  const Fit fitted = on_lag(rows_where(frame, [](Index row) { return row != 3; }));
  EXPECT_EQ(fitted.result.fact("n"), 40);
  EXPECT_TRUE(fitted.result.has_note("time_gaps"));
  // The model's step is a year, whatever new data may suggest.
  const Result every_other =
      predict(fitted.model, rows_where(frame, [](Index row) { return row % 2 == 0; }));
  EXPECT_THAT(every_other.tables[0].numbers("predictions"), testing::Each(testing::IsNan()));
}

TEST(Lags, FollowTheCalendar) {
  const auto rows_used = [](auto day) {
    Frame frame = noise(30);
    add_cells(frame, "date", day);
    frame.columns.back().kind = Column::Kind::date;
    return on_lag(frame).result.fact("n");
  };
  const auto month_end = [](int i) { return day_of(2020 + i / 12, 1 + i % 12, 1) - 1; };
  EXPECT_EQ(rows_used(month_end), 29);
  EXPECT_EQ(rows_used([&](int i) { return month_end(i < 9 ? i : i + 1); }), 28);
  EXPECT_EQ(rows_used([](int i) { return day_of(2024, 1, 1) + (i < 9 ? i : i + 1); }), 28);
  const auto trading_day = [](int i) { return day_of(2024, 1, 1) + int{i / 5 * 7} + i % 5; };
  EXPECT_EQ(rows_used(trading_day), 29);
  EXPECT_EQ(rows_used([](int i) { return 18000 + i * i; }), 29);
}

TEST(Lags, NeedOneRowForEachTime) {
  EXPECT_THAT([] { on_lag(states(), {.group = "none"}); },
              refused("rows 1 and 9 have the same 'when'"));
  EXPECT_TRUE(on_lag(states(), {.time = "none"}).result.has_note("file_order"));
  EXPECT_FALSE(on_lag(states()).result.has_note("file_order"));
  EXPECT_EQ(on_lag(states(), {.time = "none", .group = "state"}).result.fact("n"), 42);
}

std::vector<std::string> unpenalized_in(const Frame& frame, Roles roles = {},
                                        Family family = Family::gaussian) {
  roles.response = "y";
  std::vector<std::string> names;
  for (const Term& term : fit(frame, {.roles = roles, .family = family}).model.terms) {
    if (!term.penalized) names.push_back(term.name);
  }
  return names;
}

TEST(FixedEffects, AreNotShrunk) {
  Frame frame = states();
  EXPECT_TRUE(Dataset(frame, of_y()).has_unit_effects());
  EXPECT_NEAR(column(fit(frame, of_y())).tail(1)[0], -1, 0.05);
  EXPECT_THAT(unpenalized_in(frame, {.factors = {"when"}}), ElementsAre("state", "when"));
  EXPECT_THAT(unpenalized_in(frame, {.factors = {"state"}, .group = "state"}),
              ElementsAre("state"));
  EXPECT_EQ(Dataset(frame, {.roles = {.response = "y", .group = "state"}}).model().terms.size(), 2);

  add_cells(frame, "code", [](Index row) { return 90 - row / 8; });
  const Vector by_name = column(fit(frame, of_y()));
  frame.columns.erase(frame.columns.begin());
  const Fit by_code = fit(frame, of_y());
  EXPECT_EQ(by_code.model.terms.back().levels.size(), 6);
  EXPECT_NEAR(column(by_code)[2], by_name[7], 1e-9);
}

TEST(FixedEffects, KeepThePenaltyThatTheyNeed) {
  // Three states leave as the other three arrive, so that no year compares them.
  const Frame apart = rows_where(states(), [](Index row) { return (row < 24) == (row % 8 < 4); });
  EXPECT_THAT(unpenalized_in(apart, {.factors = {"when", "state"}, .group = "state"}),
              ElementsAre("state"));

  Frame frame = states();
  add_cells(frame, "region", [](Index row) { return row < 24 ? "north" : "south"; });
  EXPECT_THAT(unpenalized_in(frame), ElementsAre("state"));
  EXPECT_THAT(unpenalized_in(frame, {.unpenalized = {"region"}}), ElementsAre("region"));

  frame.columns.erase(frame.columns.begin() + 3);
  add_cells(frame, "y", [](Index row) { return row < 8 ? 0 : row % 3 % 2; });
  EXPECT_THAT(unpenalized_in(frame, {}, Family::binomial), testing::IsEmpty());
}

}  // namespace
}  // namespace ridgelab::test
