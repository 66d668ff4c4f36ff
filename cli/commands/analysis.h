#pragma once

#include "cli/command.h"

namespace ridgelab::cli {

/// The arguments of every command that analyses one data file.
struct DataArguments {
  std::string file;
  ReadOptions read_options;
  Analysis analysis;

  /// Declares the file, and the part that each column plays.
  void declare(CLI::App& app);
  /// Also requires a response, and declares what decides how methods are fitted and tuned.
  void declare_with_methods(CLI::App& app);

  /// Completes the analysis from the options that all commands share, and opens the file.
  Input open(Context& context);
  Frame read(Context& context) { return read(context, open(context)); }
  Frame read(Context& context, Input input) const;

  /// The analysis with its lists split, except where a column's name has a comma.
  [[nodiscard]] Analysis analysis_of(const Frame& data) const;
  /// In R and its like, "a + b" is two predictors, and "a * b" is three. Here each is one.
  [[nodiscard]] std::vector<Note> notes_on_operators(const Frame& data) const;
};

}  // namespace ridgelab::cli
