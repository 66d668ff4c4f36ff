#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "cli/reproduce/reproduce.h"
#include "ridgelab/frame.h"
#include "ridgelab/options.h"
#include "ridgelab/result.h"
#include "ridgelab/study.h"

namespace ridgelab::cli::papers {

/// One row of a result's table, which must outlive it.
class Row {
 public:
  Row(const Table& table, std::size_t index) : table_(&table), index_(index) {}

  [[nodiscard]] double number(const std::string& column) const {
    return table_->numbers(column)[index_];
  }
  [[nodiscard]] const std::string& text(const std::string& column) const {
    return table_->texts(column)[index_];
  }
  [[nodiscard]] bool flag(const std::string& column) const { return number(column) == 1; }
  /// In a study: the best of its cell, or tied with the best.
  [[nodiscard]] bool leads() const { return flag("best") || flag("tied"); }

  /// These cells, to go into another table.
  [[nodiscard]] std::vector<Field> fields(const std::vector<std::string>& columns) const;

 private:
  const Table* table_;
  std::size_t index_;
};

/// The rows that hold all of these values, in order.
std::vector<Row> rows_with(const Table& table, const std::vector<Field>& values = {});

/// A file of examples/ as it was when the program was built, by its path in that folder.
Frame example_data(const std::string& path);

/// How many of some figures or claims hold.
struct Score {
  std::size_t held = 0;
  std::size_t of = 0;

  void count(bool holds) {
    held += holds ? 1 : 0;
    ++of;
  }
  /// "3 of 7".
  [[nodiscard]] std::string text() const;
};

/// One paper's files, and the result that is being gathered from them.
class Reproduction {
 public:
  Reproduction(Paper paper, const ReproduceOptions& options);

  [[nodiscard]] const ReproduceOptions& options() const { return *options_; }
  /// A data file of the paper's folder as a table, so that printed figures are looked up as ours
  /// are.
  [[nodiscard]] Table printed(const std::string& file) const;
  /// A study file of that folder, with the user's seed and replications.
  [[nodiscard]] Study study(const std::string& file) const;
  /// Runs one, as `ridgelab simulate` does, and keeps its notes.
  Result simulate(const std::string& file);
  /// No paper uses the order of its rows, so time is ignored.
  [[nodiscard]] Analysis analysis(Roles roles) const;

  void say(std::string sentence) { result_.verdict.push_back(std::move(sentence)); }
  void note(Note note) { result_.notes.push_back(std::move(note)); }
  /// Passes on the notes of one step, each under the step's name.
  void keep_notes(const std::string& step, const Result& from);
  /// A row of the table `agreement`.
  void score(const std::string& what, const Score& score);
  void add(Table table) { result_.tables.push_back(std::move(table)); }

  Result finish();

 private:
  std::string folder_;
  const ReproduceOptions* options_;
  Result result_{.kind = Result::Kind::reproduction};
};

void reproduce_obadina(Reproduction& work);
void reproduce_alabi(Reproduction& work);
void reproduce_mohamad_examples(Reproduction& work);
void reproduce_mohamad(Reproduction& work);
void reproduce_ogunnusi(Reproduction& work);

/// The columns of every table of Mohamad et al., in the order in which the study files list their
/// methods. The last is k9l, k9p or k9m.
inline constexpr std::array mohamad_estimators{"ML", "HK", "k2", "k3", "k4",
                                               "k5", "k6", "k7", "k8", "k9"};

}  // namespace ridgelab::cli::papers
