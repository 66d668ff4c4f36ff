#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/read/bytes.h"

namespace ridgelab::cli {

/// The files of statistical packages, and the catalogue in which SAS keeps value labels.
enum class Package { spss, spss_portable, stata, sas, sas_transport, sas_catalogue };

struct Variable {
  std::string name;
  /// How the package displays it, which is all that marks a date.
  std::string format;
  std::string label_set;
  bool is_text = false;
  /// The bytes that each value takes in the file.
  std::size_t width = 0;
  /// One of these is filled. Missing values of every sort are NaN or empty.
  std::vector<double> numbers;
  std::vector<std::string> texts;

  [[nodiscard]] std::size_t size() const { return numbers.size() + texts.size(); }
};

struct LabelSet {
  std::map<double, std::string> of_numbers;
  std::map<std::string, std::string> of_texts;
};

/// A file's content as ReadStat reports it.
struct Dataset {
  std::vector<Variable> variables;
  std::map<std::string, LabelSet> label_sets;

  /// Adds what the file holds. An empty encoding trusts the file's own.
  void load(const Bytes& bytes, Package package, const std::string& encoding);
};

}  // namespace ridgelab::cli
