#pragma once

#include <stdexcept>

namespace acclimate {

/// The command was used wrongly: exit status 2. The message names the cause and the remedy.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The user's program or the environment failed: exit status 1. The message names the cause and the remedy.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Ctrl-C or a request to terminate arrived: exit status 130.
struct Interrupted : std::runtime_error {
  using std::runtime_error::runtime_error;
  Interrupted() : std::runtime_error("interrupted") {}
};

} // namespace acclimate
