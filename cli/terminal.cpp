#include "cli/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <string>
#include <system_error>
#include <utility>

#include "io/unicode.h"

namespace ridgelab::cli {
namespace {

std::atomic<bool> stop_requested = false;
bool bar_on_screen = false;

/// Line breaks are kept, because a formula's error points at its place from the line below.
void print_message(std::string_view label, std::string_view message) {
  ProgressBar::erase();
  std::string text(label);
  for (const std::string& line : io::split(message, '\n')) text += io::printable(line) + "\n";
  std::fputs(text.c_str(), stderr);
}

std::string time_left(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s left", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min left", seconds / 60);
  return fmt::format("{:.1f} h left", seconds / 3600);
}

}  // namespace

void print_result(std::string_view text) {
  ProgressBar::erase();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    if (errno == EPIPE) throw ClosedPipe();
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void print_error(std::string_view message) { print_message("error: ", message); }

void print_note(const Note& note) { print_message("note: ", note.message); }

bool output_joins_errors() {
  struct stat output {};
  struct stat errors {};
  return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
         output.st_dev == errors.st_dev && output.st_ino == errors.st_ino;
}

std::size_t output_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void stop_gently_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = [](int) { stop_requested = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

bool ProgressBar::update(double share) {
  static const bool terminal = isatty(STDERR_FILENO) != 0;
  if (!terminal) return !stop_requested;
  const auto now = Clock::now();
  if (share < std::exchange(last_share_, share)) {
    start_ = now;
    first_share_ = share;
  }
  if (now >= next_draw_ && share > first_share_) {
    next_draw_ = now + std::chrono::milliseconds(100);
    constexpr int length = 30;
    const int filled = std::clamp(static_cast<int>(share * length), 0, length);
    const double spent = std::chrono::duration<double>(now - start_).count();
    const std::string bar =
        fmt::format("\r[{:<{}}] {:3.0f}%  {}\033[K", std::string(filled, '#'), length, 100 * share,
                    time_left(spent * (1 - share) / (share - first_share_)));
    std::fputs(bar.c_str(), stderr);
    bar_on_screen = true;
  }
  return !stop_requested;
}

void ProgressBar::erase() {
  if (std::exchange(bar_on_screen, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace ridgelab::cli
