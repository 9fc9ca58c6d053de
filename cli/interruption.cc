#include "cli/interruption.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace tickwise::cli {
namespace {

std::atomic<int> caught_signal = 0;

}  // namespace

void CatchInterruptions(SecondSignal second) {
  struct sigaction action = {};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  action.sa_flags =
      static_cast<int>(SA_RESTART | (second == SecondSignal::kEndsProcess ? SA_RESETHAND : 0));
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Under nohup, a hang-up stays ignored.
  struct sigaction before = {};
  sigaction(SIGHUP, nullptr, &before);
  if (before.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

bool Interrupted() { return caught_signal != 0; }

int ExitCodeOfInterruption() { return 128 + caught_signal; }

}  // namespace tickwise::cli
