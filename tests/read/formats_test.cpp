#include <fcntl.h>
#include <readstat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "tests/read/support.h"

namespace ridgelab::cli {
namespace {

const std::string farms = RIDGELAB_TEST_FILES "/farms";

Data read_data(const std::string& path) { return Input(Bytes::open(path), path, {}).read_whole(); }

/// The farms, whose regions are coded in an order of their own.
void expect_coded_farms(Data data) {
  const Data csv = read_data(farms + ".csv");
  EXPECT_THAT(data.frame.at("region").levels, ElementsAre("South", "Île", "North"));
  EXPECT_THAT(data.frame.at("region").codes, ElementsAre(1, 2, 3));
  EXPECT_EQ(cells_of(data, "region"), cells_of(csv, "region"));
  data.frame.columns.at(2) = csv.frame.at("region");
  EXPECT_EQ(dump(data.frame), dump(csv.frame));
}

TEST(Formats, FilesFromRAndLibreOfficeGiveTheFrameOfTheCsv) {
  const Data csv = read_data(farms + ".csv");
  EXPECT_THAT(values_of(csv, "rain"), ElementsAre(1234.5, 0.1, IsNan(), -17.25, 2.675, 1e-7));
  EXPECT_THAT(csv.frame.at("region").levels, ElementsAre("North", "South", "Île"));
  for (const char* ending : {"-table.txt", "-semicolons.csv.gz", ".xlsx", ".sas7bdat", ".xpt"}) {
    EXPECT_EQ(dump(read_data(farms + ending).frame), dump(csv.frame)) << ending;
  }
  expect_coded_farms(read_data(farms + ".sav"));
  expect_coded_farms(read_data(farms + ".dta"));
}

TEST(Formats, AFileCutShortIsRefused) {
  for (const char* ending : {"-semicolons.csv.gz", ".xlsx", ".sav", ".dta", ".sas7bdat", ".xpt"}) {
    const std::string whole = content_of(farms + ending);
    EXPECT_NE(complaint(whole.substr(0, whole.size() * 9 / 10)), "") << ending;
  }
}

TEST(Formats, StandardInput) {
  const int before = dup(STDIN_FILENO);
  const int file = open((farms + ".sav").c_str(), O_RDONLY);
  dup2(file, STDIN_FILENO);
  const Data data = read_data("-");
  dup2(before, STDIN_FILENO);
  close(file);
  close(before);
  expect_coded_farms(data);
}

TEST(Formats, GzipMembersAreJoined) {
  const std::string member = content_of(farms + "-semicolons.csv.gz");
  EXPECT_EQ(gunzip(Bytes(member + member)).size(), 2 * gunzip(Bytes(member)).size());
  const std::string padded = member + std::string(100'000, '\0');
  EXPECT_EQ(gunzip(Bytes(padded)).size(), gunzip(Bytes(member)).size());
  EXPECT_THAT(complaint(padded + "x"), HasSubstr("damaged"));
}

TEST(Formats, BytesSurviveTheMoveToATemporaryFile) {
  Bytes bytes;
  for (char c = 'A'; c < 'A' + 40; ++c) bytes.append(std::string(megabyte, c));
  EXPECT_EQ(bytes.read(megabyte - 1, 2), "AB");
  EXPECT_EQ(bytes.read(39 * megabyte - 1, 2), "gh");
}

TEST(Formats, OthersAreRefusedByName) {
  EXPECT_THAT(complaint("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), HasSubstr(".xls workbook"));
  EXPECT_THAT(complaint("[{\"x\": 1}]"), HasSubstr("JSON"));
  EXPECT_THAT(complaint(std::string(100, '\1')), HasSubstr("not text"));
  EXPECT_THAT(complaint(""), HasSubstr("empty"));
  EXPECT_THAT(complaint("x,y\n"), HasSubstr("no rows"));
  EXPECT_THAT(complaint("x,y\n1,2\n", {.sheet = "1"}), HasSubstr("not an .xlsx"));
  EXPECT_THROW(read_data(RIDGELAB_TEST_FILES), InputError);
  EXPECT_THROW(read_data(farms + ".absent"), InputError);
}

TEST(Formats, SasLabelsComeFromTheCatalogueBesideTheFile) {
  const std::string stem = testing::TempDir() + "ridgelab-" + std::to_string(getpid());
  std::filesystem::copy_file(farms + "-coded.sas7bdat", stem + ".sas7bdat");
  std::FILE* catalogue = std::fopen((stem + ".sas7bcat").c_str(), "wb");
  readstat_writer_t* writer = readstat_writer_init();
  readstat_set_data_writer(writer, [](const void* data, std::size_t size, void* file) {
    return static_cast<ssize_t>(std::fwrite(data, 1, size, static_cast<std::FILE*>(file)));
  });
  readstat_label_set_t* labels = readstat_add_label_set(writer, READSTAT_TYPE_DOUBLE, "REGION");
  readstat_label_double_value(labels, 1, "South");
  readstat_label_double_value(labels, 2, "Île");
  readstat_label_double_value(labels, 3, "North");
  readstat_begin_writing_sas7bcat(writer, catalogue);
  readstat_end_writing(writer);
  readstat_writer_free(writer);
  std::fclose(catalogue);

  expect_coded_farms(read_data(stem + ".sas7bdat"));
  std::filesystem::remove(stem + ".sas7bcat");
  EXPECT_THAT(values_of(read_data(stem + ".sas7bdat"), "region"),
              ElementsAre(1, 2, 3, 1, IsNan(), 2));
  std::filesystem::remove(stem + ".sas7bdat");
}

}  // namespace
}  // namespace ridgelab::cli
