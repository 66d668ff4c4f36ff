#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/context.h"
#include "cli/options.h"

namespace ridgelab::cli {

class Command {
 public:
  struct Help {
    std::string name;
    std::string summary;
    /// They run in the folder of examples, in the order of the commands.
    std::vector<std::string> examples;
  };

  virtual ~Command() = default;
  [[nodiscard]] virtual Help help() const = 0;
  /// Called only for the command that is to run, which keeps start-up short.
  virtual void declare(CLI::App& app, Context& context) = 0;
  virtual Result run(Context& context) = 0;
  /// Called once the result has reached the user.
  virtual void shown() {}
};

std::unique_ptr<Command> diagnose_command();
std::unique_ptr<Command> fit_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> path_command();
std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> simulate_command();
std::unique_ptr<Command> derive_command();
std::unique_ptr<Command> reproduce_command();
std::unique_ptr<Command> methods_command();

}  // namespace ridgelab::cli
