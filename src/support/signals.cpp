#include "support/signals.h"

#include "support/error.h"

#include <array>
#include <csignal>
#include <sys/eventfd.h>
#include <tuple>
#include <unistd.h>

namespace acclimate {
namespace {

constexpr int interrupted_status = 130;
constexpr unsigned patience_seconds = 3;
constexpr std::array watched{SIGINT, SIGTERM, SIGHUP, SIGALRM};

volatile std::sig_atomic_t arrived = 0;
int event = -1;

void note(int /*signal*/) {
  if (arrived != 0)
    ::_exit(interrupted_status);
  arrived = 1;
  const std::uint64_t one = 1;
  std::ignore = ::write(event, &one, sizeof one);
  ::alarm(patience_seconds);
}

void change_mask(int how) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : watched)
    sigaddset(&set, signal);
  pthread_sigmask(how, &set, nullptr);
}

} // namespace

void catch_interrupts() {
  event = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  struct sigaction action{};
  action.sa_handler = note;
  action.sa_flags = SA_RESTART;
  for (const int signal : watched) {
    struct sigaction old{};
    ::sigaction(signal, &action, &old);
    if (signal == SIGHUP && old.sa_handler == SIG_IGN) // Under nohup.
      ::sigaction(signal, &old, nullptr);
  }
  // A write past `ulimit -f` then fails with a message, and an inherited SIG_IGN can't hide exit statuses.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
}

void throw_if_interrupted() {
  if (arrived == 0)
    return;
  ::alarm(0);
  throw Interrupted();
}

int interrupt_descriptor() {
  return event;
}

Uninterruptible::Uninterruptible() {
  change_mask(SIG_BLOCK);
}

Uninterruptible::~Uninterruptible() {
  change_mask(SIG_UNBLOCK);
}

} // namespace acclimate
