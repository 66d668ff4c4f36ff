#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "ridgelab/options.h"

namespace ridgelab::cli {

/// A command that analyses one data file.
class AnalysisCommand : public Command {
 public:
  Result run(Context& context) final;

 protected:
  /// The file, and the part that each column plays. Returns the option for the response.
  CLI::Option* declare_data(CLI::App& app);
  /// What decides how methods are fitted and tuned.
  void declare_methods(CLI::App& app);

  virtual Result analyse(const Frame& data, const Analysis& analysis, Context& context) = 0;
  /// For a large text file. No result means that all the rows are needed at once.
  virtual std::optional<Result> analyse_chunks(Chunks& /*chunks*/, Context& /*context*/) {
    return std::nullopt;
  }

  /// With its lists split, except where a column's name has a comma.
  [[nodiscard]] Analysis analysis_of(const Frame& data) const;

  [[nodiscard]] const ReadOptions& read_options() const { return read_options_; }

 private:
  std::string file_;
  ReadOptions read_options_;
  Analysis analysis_;
};

}  // namespace ridgelab::cli
