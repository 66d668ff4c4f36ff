#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <vector>

#include "cli/read/input.h"
#include "ridgelab/error.h"

namespace ridgelab::cli {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;

inline Data read_bytes(std::string content, ReadOptions options = {}) {
  return Input(Bytes(std::move(content)), "-", std::move(options)).read_whole();
}

inline std::vector<double> values_of(const Data& data, const std::string& name) {
  const Column& column = data.frame.at(name);
  EXPECT_EQ(column.fault, "");
  std::vector<double> values(data.frame.rows);
  for (std::ptrdiff_t i = 0; i < data.frame.rows; ++i) values[i] = column[i];
  return values;
}

/// A cell's level, or its exact value.
inline std::string shown(const Column& column, std::ptrdiff_t row) {
  if (std::isnan(column[row])) return "NA";
  if (column.has_levels()) return column.levels.at(static_cast<std::size_t>(column[row]));
  return RawCell{.type = RawCell::Type::number, .value = column[row]}.spelling();
}

inline std::vector<std::string> cells_of(const Data& data, const std::string& name) {
  EXPECT_EQ(data.frame.at(name).fault, "");
  std::vector<std::string> cells(data.frame.rows);
  for (std::ptrdiff_t i = 0; i < data.frame.rows; ++i) cells[i] = shown(data.frame.at(name), i);
  return cells;
}

inline std::string content_of(const std::string& path) {
  const Bytes bytes = Bytes::open(path);
  return bytes.read(0, bytes.size());
}

/// All that the core can see of a frame.
inline std::string dump(const Frame& frame) {
  std::string text;
  for (const Column& column : frame.columns) {
    text += column.name + " " + std::to_string(static_cast<int>(column.kind)) + column.fault + " [";
    for (const std::string& level : column.levels) text += level + "|";
    text += "]";
    for (std::ptrdiff_t i = 0; i < frame.rows; ++i) text += " " + shown(column, i);
    text += "\n";
  }
  return text;
}

/// The message of the refusal, or else of the first faulty column.
inline std::string complaint(std::string content, ReadOptions options = {}) {
  try {
    for (const Column& column : read_bytes(std::move(content), std::move(options)).frame.columns) {
      if (!column.fault.empty()) return column.fault;
    }
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

inline std::vector<std::string> note_codes(const Data& data) {
  std::vector<std::string> codes;
  codes.reserve(data.notes.size());
  for (const Note& note : data.notes) codes.push_back(note.code);
  return codes;
}

}  // namespace ridgelab::cli
