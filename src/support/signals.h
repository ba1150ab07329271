#pragma once

namespace acclimate {

/// From now on SIGINT, SIGTERM and SIGHUP are noted, so that the work can unwind. A second signal, or three
/// seconds in which nothing looked at the first, ends the process at once with status 130.
void catch_interrupts();

/// Throws Interrupted if such a signal has arrived. run_process calls it, also while it waits.
void throw_if_interrupted();

/// A descriptor that becomes readable on such a signal, or -1 before catch_interrupts.
[[nodiscard]] int interrupt_descriptor();

/// Holds those signals back while it lives, for steps that must not be left half done.
class Uninterruptible {
public:
  Uninterruptible();
  Uninterruptible(const Uninterruptible&) = delete;
  Uninterruptible& operator=(const Uninterruptible&) = delete;
  ~Uninterruptible();
};

} // namespace acclimate
