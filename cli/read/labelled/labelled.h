#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/read/bytes.h"
#include "cli/read/cells/cell.h"
#include "cli/read/read.h"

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

/// How a package counts time: in fractions of a day since an origin, or in periods since 1960.
/// With neither, the numbers are not dates.
struct Clock {
  double origin = 0;
  double per_day = 0;
  int per_year = 0;

  [[nodiscard]] RawCell cell(double count) const;
};

/// By the variable's display format, in lower case.
Clock clock_of(std::string_view format, Package package);

/// Makes a column of codes a factor whose levels are their labels, in the order of the codes, which
/// it keeps. Numbers with only some values labelled, such as the two ends of a scale, stay numbers.
/// `known` is what the caller says of the column, or null.
void apply_labels(Column& column, std::ptrdiff_t rows, const LabelSet& labels,
                  const KnownColumn* known);

/// Loads the member of a SAS transport file that the options name as the sheet, or else the first.
/// ReadStat alone would take a later member for rows, and a file that is cut short for a whole one.
void load_transport(Dataset& dataset, const Bytes& bytes, const ReadOptions& options,
                    std::vector<Note>& notes);

/// Reads an SPSS, Stata or SAS file. The path is where to look for a SAS catalogue.
Data read_labelled(const Bytes& bytes, Package package, const std::string& path,
                   const ReadOptions& options);

}  // namespace ridgelab::cli
