#pragma once

#include <stdexcept>

namespace ridgelab {

/// The data, a formula or an option is at fault. The message names the cause in the user's terms.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request is sound, but these rows have no such estimate: for instance, maximum likelihood
/// under separation. A comparison or a study records it for that method and goes on.
class NoEstimate : public InputError {
 public:
  using InputError::InputError;
};

/// The progress callback asked for the work to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace ridgelab
