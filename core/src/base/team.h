#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

#include "base/numbers.h"
#include "ridgelab/parallel.h"

namespace ridgelab {

/// Threads that stay awake between rounds of work too short to start threads for.
class Team {
 public:
  /// `work` must not throw.
  Team(const Run& run, Index parts, std::function<void(Index part)> work)
      : parts_(parts), work_(std::move(work)) {
    for (int others = worker_count(run, parts) - 1; others > 0; --others) {
      others_.emplace_back([this](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::yield()) help();
      });
    }
  }

  /// Does every part once.
  void round() {
    offered_ += parts_;
    help();
    while (finished_ < offered_) std::this_thread::yield();
  }

 private:
  void help() {
    for (Index next = taken_; next < offered_; next = taken_) {
      if (!taken_.compare_exchange_weak(next, next + 1)) continue;
      work_(next % parts_);
      ++finished_;
    }
  }

  Index parts_;
  std::function<void(Index)> work_;
  /// Parts, over all rounds.
  std::atomic<Index> offered_ = 0, taken_ = 0, finished_ = 0;
  std::vector<std::jthread> others_;
};

}  // namespace ridgelab
