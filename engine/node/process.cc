// The part of NodeLoop around libuv's loop: the main script, throws, beforeExit and exit.

#include <optional>
#include <utility>

#include "engine/node/node_loop.h"

namespace tickwise::engine {
namespace {

constexpr int kUncaughtErrorExitCode = 1;
constexpr int kThrowingListenerExitCode = 7;

}  // namespace

Task NodeLoop::RunProcess(Callback main) {
  if (main_is_module_ && profile_.main_module_runs_in_poll) {
    main_in_poll_ = main;
    wake_up_pending_ = false;
  } else {
    co_await RunMain(main);
  }
  do {
    co_await RunLoop();
    EnterPhase(Phase::kBeforeExit);
    const Outcome outcome = co_await Emit(CallbackKind::kBeforeExit);
    co_await EndScope(outcome);
  } while (IsAlive());

  EnterPhase(Phase::kExit);
  exiting_ = true;
  const Outcome outcome = co_await Emit(CallbackKind::kExit);
  co_await EndScope(outcome);
  co_return Outcome::kReturned;
}

Task NodeLoop::RunMain(Callback main) {
  Outcome outcome = co_await Call(CallbackKind::kMain, main);
  if (outcome != Outcome::kReturned && (profile_.drains_after_main_throws || main_is_module_)) {
    outcome = co_await Recover(outcome);
  }
  // A module's body is itself run by a microtask.
  if (main_is_module_) co_await ticks_.RunMicrotasks();
  co_return co_await EndScope(outcome);
}

Task NodeLoop::Emit(CallbackKind event) {
  const std::optional<Callback> listener = guest().Listener(event);
  if (!listener) co_return Outcome::kReturned;
  co_return co_await Call(event, *listener);
}

Task NodeLoop::DrainOrRecover(Outcome outcome) {
  if (outcome == Outcome::kReturned) outcome = co_await ticks_.Drain();
  if (outcome == Outcome::kReturned) co_return outcome;
  co_await Recover(outcome);
  co_return Outcome::kThrew;
}

// process.exit(). Comes back, with kThrew, only if an exit listener throws.
Task NodeLoop::Exit() {
  if (!std::exchange(exiting_, true)) {
    const Phase phase = event().phase;
    EnterPhase(Phase::kExit);
    const Outcome outcome = co_await Emit(CallbackKind::kExit);
    EnterPhase(phase);
    if (outcome == Outcome::kThrew) co_return outcome;
  }
  co_return co_await End(EndReason::kExited);
}

Task NodeLoop::Recover(Outcome outcome) {
  if (outcome == Outcome::kExited) co_await Exit();
  const std::optional<Callback> listener = guest().Listener(CallbackKind::kUncaughtException);
  if (!listener) co_return co_await ExitWithFatalError();
  outcome = co_await Call(CallbackKind::kUncaughtException, *listener);
  if (outcome == Outcome::kExited) co_await Exit();
  if (outcome != Outcome::kReturned) {
    guest().ReportFatalError();
    set_exit_code(kThrowingListenerExitCode);
    co_await End(EndReason::kFatalError);
  }
  immediates_.AddHidden();
  co_return Outcome::kReturned;
}

Task NodeLoop::ExitWithFatalError() {
  const bool was_exiting = std::exchange(exiting_, true);
  if (!was_exiting || exit_code() == 0 || !profile_.fatal_error_keeps_exit_code) {
    set_exit_code(kUncaughtErrorExitCode);
  }
  if (!was_exiting) {
    EnterPhase(Phase::kExit);
    const Outcome outcome = co_await Emit(CallbackKind::kExit);
    if (outcome == Outcome::kExited) co_await End(EndReason::kExited);
  }
  guest().ReportFatalError();
  co_return co_await End(EndReason::kFatalError);
}

}  // namespace tickwise::engine
