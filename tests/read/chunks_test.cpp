#include <random>

#include "ridgelab/parallel.h"
#include "tests/read/support.h"

namespace ridgelab::cli {
namespace {

/// More rows than the first guess is made from.
std::string many_rows(const std::string& row) {
  std::string text;
  for (int i = 0; i < 10'000; ++i) text += row;
  return text;
}

/// A line for each row, put together from chunks that three threads read.
std::string streamed(const std::string& text, std::size_t chunk_size, int* passes = nullptr) {
  Chunks chunks(Bytes(text), {}, chunk_size);
  std::vector<std::string> parts;
  chunks.stream([&] {
    if (passes != nullptr) ++*passes;
    parts.assign(chunks.count(), "");
    parallel_for({.threads = 3}, chunks.count(), [&](std::ptrdiff_t index, int) {
      const Frame frame = chunks.chunk(index);
      for (std::ptrdiff_t i = 0; i < frame.rows; ++i) {
        for (const Column& column : frame.columns) {
          if (!column.fault.empty()) throw InputError(column.fault);
          parts[index] += shown(column, i) + (&column == &frame.columns.back() ? "\n" : " ");
        }
      }
    });
    return true;
  });
  std::string all;
  for (const std::string& part : parts) all += part;
  return all;
}

auto refused_with(const std::string& words) {
  return testing::ThrowsMessage<InputError>(HasSubstr(words));
}

TEST(Chunks, AnOrdinaryFileTakesOnePass) {
  int passes = 0;
  EXPECT_EQ(streamed("x,g\n" + many_rows("1.5,a\n") + "NA,b\n", 999, &passes),
            many_rows("1.5 a\n") + "NA b\n");
  EXPECT_EQ(passes, 1);
}

TEST(Chunks, TheLastRowCanChangeHowTheFirstIsRead) {
  EXPECT_EQ(streamed("x\ty\n" + many_rows("1.234\t1\n") + "2,5\t1\n", 999),
            many_rows("1234 1\n") + "2.5 1\n");
  EXPECT_EQ(streamed("g,y\n" + many_rows("NA,1\n") + "a,1\n", 999), many_rows("NA 1\n") + "a 1\n");
  EXPECT_EQ(streamed("day,y\n" + many_rows("1/2/1970,1\n") + "1/13/1970,1\n", 999),
            many_rows("1 1\n") + "12 1\n");
  EXPECT_EQ(streamed("g,y\n" + many_rows("Mer,1\n") + "20 \260C,1\n", 999),
            many_rows("Mer 1\n") + "20 °C 1\n");
}

TEST(Chunks, MessagesNameTheRowOfTheFile) {
  const std::string top = "Title\n\nx,y\n" + many_rows("1,2\r\n");
  const std::string rest = many_rows("1,2\r\n");
  EXPECT_THAT([&] { streamed(top + "1,oops\n" + rest + "1,later\n", 999); },
              refused_with("'oops' in row 10004"));
  EXPECT_THAT([&] { streamed(top + "1,2,3\n" + rest + "1\n", 999); },
              refused_with("row 10004 of the file has 3"));
  EXPECT_THAT([&] { streamed(top + "1,\"2\n" + rest, 999); },
              refused_with("row 10004 of the file opens"));
}

TEST(Chunks, WhereTheFileIsCutDoesNotMatter) {
  const std::vector<std::string> words{"a", "two\nlines", "1,2\n3,4", "say \"hi\"\n", "\n\"", "b"};
  const std::vector<std::string> line_ends{"\n", "\r\n", "\r", "\n\n"};
  std::mt19937 random(2);
  for (int trial = 0; trial < 60; ++trial) {
    std::string text = "y,g\n";
    std::string expected;
    for (int row = 0; row < 40; ++row) {
      const std::string word = "w" + words[random() % words.size()] + "w";
      text += std::to_string(row) + ",\"";
      for (const char c : word) text.append(c == '"' ? 2 : 1, c);
      text += "\"" + line_ends[random() % line_ends.size()];
      expected += std::to_string(row) + " " + word + "\n";
    }
    const std::size_t size = 1 + random() % 100;
    ASSERT_EQ(streamed(text, size), expected);
    ASSERT_EQ(dump(Chunks(Bytes(text), {.run = {.threads = 3}}, size).read_whole().frame),
              dump(read_bytes(text).frame));
  }
}

}  // namespace
}  // namespace ridgelab::cli
