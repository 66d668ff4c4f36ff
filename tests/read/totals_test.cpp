#include <random>

#include "tests/read/support.h"

namespace ridgelab::cli {
namespace {

/// Rows of a label and three amounts, which are kept in hundredths so that their sums are exact.
struct Accounts {
  std::string rows;
  std::array<long, 3> sums{};

  static std::string row(const std::string& label, const std::array<long, 3>& amounts) {
    std::string text = label;
    for (const long amount : amounts)
      text += "," + std::to_string(static_cast<double>(amount) / 100);
    return text + "\n";
  }
  static Accounts draw(std::mt19937& random, std::size_t count) {
    Accounts accounts;
    for (std::size_t i = 0; i < count; ++i) {
      std::array<long, 3> amounts{};
      for (long& amount : amounts) amount = static_cast<long>(random() % 20'000) - 5'000;
      accounts.add({row("farm " + std::to_string(random() % 7), amounts), amounts});
    }
    return accounts;
  }
  void add(const Accounts& more) {
    rows += more.rows;
    for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += more.sums[j];
  }
  [[nodiscard]] std::string total(const std::string& label) const { return row(label, sums); }
};

std::string in_chunks(const std::string& rows, std::size_t size) {
  return dump(Chunks(Bytes("g,a,b,y\n" + rows), {}, size).read_whole().frame);
}

TEST(Totals, AreFoundByTheirValuesWhereverTheyStand) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const bool labelled = trial % 2 == 0;
    const std::string part = labelled ? "North Total" : "North";
    const std::string whole = labelled ? "Total" : "World";
    Accounts all;
    std::string below;
    std::string above;
    for (std::size_t groups = 2 + random() % 4; groups > 0; --groups) {
      const Accounts group = Accounts::draw(random, 3 + random() % 6);
      all.add(group);
      below += group.rows + group.total(part);
      above += group.total(part) + group.rows;
    }
    std::vector<std::string> tables{all.rows + all.total(whole),
                                    all.total(whole) + all.rows,
                                    all.rows + all.total("All regions"),
                                    below,
                                    above,
                                    below + all.total(whole),
                                    all.total(whole) + above};
    if (labelled) tables.insert(tables.end(), {all.total(whole) + below, above + all.total(whole)});
    const std::string clean = in_chunks(all.rows, megabyte);
    for (const std::string& table : tables) {
      ASSERT_EQ(in_chunks(table, megabyte), clean) << table;
      ASSERT_EQ(in_chunks(table, 1 + random() % 100), clean) << table;
    }
  }
}

TEST(Totals, AreFoundInALargeFile) {
  std::mt19937 random(2);
  Accounts all;
  std::string small_groups;
  for (int i = 0; i < 400; ++i) {
    const Accounts group = Accounts::draw(random, 10);
    all.add(group);
    small_groups += group.rows + group.total("");
  }
  const std::string clean = in_chunks(all.rows, 9'999);
  for (const std::string& table :
       {all.rows + all.total("World"), all.total("World") + all.rows, small_groups}) {
    EXPECT_TRUE(in_chunks(table, 9'999) == clean);
  }
}

TEST(Totals, ChanceDropsNoRow) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 1500; ++trial) {
    const int rows = 3 + trial % 20;
    const unsigned values = 2 + random() % 9;
    std::string text = "a,b,y\n";
    for (int i = 0; i < 3 * rows; ++i) text += std::to_string(random() % values) + ",,\n"[i % 3];
    ASSERT_EQ(read_bytes(text).frame.rows, rows) << text;
  }
  EXPECT_EQ(read_bytes("x,y\n100,1.25\n200,2.5\n300,3.75\n").frame.rows, 3);
}

TEST(Totals, ATrueTotalDoesNotVouchForAChanceSum) {
  std::string rows = "g,a,y\nu,1,1\nu,2,1\nu,3,2\n";
  for (int i = 0; i < 300; ++i) rows += i % 2 == 0 ? "u,2,7\n" : "v,3,6\n";
  for (const char* total : {"Total,756,1954\n", "World,756,1954\n"})
    EXPECT_EQ(read_bytes(rows + total).frame.rows, 303) << total;
}

TEST(Totals, OneColumnOfCountsCanProveATotal) {
  std::string rows = "g,y\n";
  for (int i = 0; i < 10; ++i) rows += "u,7\nv,2\n";
  EXPECT_EQ(read_bytes(rows + "World,90\n").frame.rows, 20);
  EXPECT_EQ(read_bytes(rows + "World,91\n").frame.rows, 21);
}

const std::string states = "state,x,y\nAL,1.25,10\nAK,2.5,31\nAZ,7.75,22\nAR,4.5,57\n";

TEST(Totals, ANameAloneDropsNoRow) {
  for (const char* label : {"SD", "Max", "Count", "average", "All Saints", "Total Recall"})
    EXPECT_EQ(read_bytes(states + label + ",3.5,20\n").frame.rows, 5) << label;
  EXPECT_EQ(read_bytes(states + "Total,3.5,20\nAS,1,2\n").frame.rows, 6);
  EXPECT_EQ(read_bytes(states + "SD,4,5\nTotal,20,125\n").frame.rows, 5);
}

TEST(Totals, OtherStatisticsAreProvedToo) {
  for (const char* rows :
       {"SD,2.84,19.95\n", "Max,7.75,57\n", "Average,4,30\n", "Total,16,30\n", "Total,,\n",
        "Mean,4,30\nMedian,3.5,26.5\nMin,1.25,10\nCount,4,4\nTotal,16,120\n", "Total,16,121\n"}) {
    EXPECT_EQ(dump(read_bytes(states + rows).frame), dump(read_bytes(states).frame)) << rows;
  }
  EXPECT_THAT(read_bytes(states + "Total,16,120\n").notes.at(0).message,
              HasSubstr("row 6 ('Total')"));
}

TEST(Totals, WhatCannotBeKnownIsRefused) {
  for (const char* row : {"Total,99,999\n", "Total,3.5,20\n", "Median,3.5,26.5\n"}) {
    EXPECT_THAT(complaint(states + row), AllOf(HasSubstr("row 6"), HasSubstr("--totals")));
    EXPECT_EQ(read_bytes(states + row, {.totals = "keep"}).frame.rows, 5);
    EXPECT_EQ(read_bytes(states + row, {.totals = "drop"}).frame.rows, 4);
  }
  EXPECT_THAT(complaint(states + "West,16,120\nCA,1,2\nCO,3,4\n" + "Subtotal,9,9\nCT,1,1\n"),
              HasSubstr("--totals"));
  EXPECT_EQ(read_bytes(states + "Total,16,120\n", {.totals = "keep"}).frame.rows, 5);
}

}  // namespace
}  // namespace ridgelab::cli
