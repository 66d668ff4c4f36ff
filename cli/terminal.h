#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <string_view>

#include "ridgelab/result.h"

namespace ridgelab::cli {

/// The reader of standard output has gone, which calls for no message.
struct ClosedPipe : std::exception {};

/// Throws if standard output does not take all of it.
void print_result(std::string_view text);
/// To standard error, as are notes and the progress bar.
void print_error(std::string_view message);
void print_note(const Note& note);

/// Whether standard output and standard error end in one place, such as a terminal or a log.
bool output_joins_errors();

/// 0 unless standard output is a terminal.
std::size_t output_width();

/// From now on, a first Ctrl-C, SIGTERM or SIGHUP only makes `ProgressBar::update` return false.
void stop_gently_on_signals();

/// Drawn only on a terminal, and only for work that keeps the user waiting.
class ProgressBar {
 public:
  /// Whether the work should go on.
  bool update(double share);
  static void erase();

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::milliseconds(400);
  /// Where this stage began, which is not 0 in a resumed study.
  double first_share_ = 1;
  double last_share_ = 2;
};

}  // namespace ridgelab::cli
