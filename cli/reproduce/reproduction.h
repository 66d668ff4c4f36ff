#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "cli/reproduce/reproduce.h"
#include "ridgelab/options.h"
#include "ridgelab/study.h"

namespace ridgelab::cli::papers {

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
  /// A data file of the paper's folder.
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
void reproduce_mohamad_studies(Reproduction& work);
void reproduce_ogunnusi(Reproduction& work);

}  // namespace ridgelab::cli::papers
