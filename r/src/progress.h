#pragma once

#include <R_ext/Print.h>

#include <algorithm>
#include <cpp11/function.hpp>
#include <string>

#include "io/host.h"

namespace ridgelab::r {

/// Looks for an interrupt at each turn, and draws a bar once the work has taken a second.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_) REprintf("\n");
  }

  void operator()(double share) {
    cpp11::check_user_interrupt();
    if (++turns_ == 10)
      shown_ = cpp11::as_cpp<bool>(cpp11::package("ridgelab")["shows_progress"]());
    if (!shown_) return;
    const std::string bar(static_cast<std::size_t>(50 * std::clamp(share, 0.0, 1.0)), '=');
    REprintf("\r  |%-50s| %3.0f%%", bar.c_str(), 100 * share);
  }

 private:
  int turns_ = 0;
  bool shown_ = false;
};

template <class Work>
auto interruptibly(Run& run, const Work& work) {
  Progress progress;
  return io::polling(run, std::ref(progress), work);
}

}  // namespace ridgelab::r
