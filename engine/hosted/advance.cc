#include "engine/hosted/advance.h"

#include <chrono>

namespace tickwise::engine {
namespace {

using LoopStep = EventLoop::Step;

std::optional<Halt> RunDue(HostedLoop& hosted) {
  if (hosted.due_client_callback() != nullptr) return Halt::kNeedsClient;
  hosted.RunDue();
  return std::nullopt;
}

// Only `busy` puts a loop this far ahead of a real clock, and the work then takes real time too.
bool IsBusy(const HostedLoop& hosted, Micros present) { return hosted.now() > present + Millis(1); }

}  // namespace

Advance::Advance(HostedLoop& hosted, const Goal& goal)
    : goal_(goal), finished_before_(hosted.finished_callbacks()) {
  hosted.StopGatheringCalls();
  VirtualWorld* world = hosted.virtual_world();
  // A witness leaves no waiting to us.
  if (world == nullptr) return;
  hosted.HoldOpen(!goal.finish);
  // Without a time to reach, time moves one wait at a time, so as not to run on for timers that
  // are unref'd.
  world->SetHorizon(goal.time.value_or(hosted.now()));
  // A loop that never waits must stop as well, but not within the goal's own millisecond.
  std::optional<Micros> overdue;
  if (goal.time) overdue = std::chrono::floor<Millis>(*goal.time) + Millis(1);
  world->PausePollsFrom(overdue);
}

std::optional<Halt> Advance::Step(HostedLoop& hosted) const {
  // A throw that turns out to be fatal belongs to the callback that has just run.
  if (hosted.is_unwinding() && hosted.Next() == LoopStep::kEnded) return Halt::kEnded;
  const uint64_t finished = hosted.finished_callbacks() - finished_before_;
  if (goal_.callbacks && finished >= *goal_.callbacks) return Halt::kGoalReached;
  if (finished >= goal_.max_callbacks) return Halt::kCallbackBudget;
  switch (hosted.Next()) {
    case LoopStep::kCallback:
      return RunDue(hosted);
    case LoopStep::kWaiting:
      return OnWaiting(hosted);
    case LoopStep::kEnded:
      break;
  }
  return Halt::kEnded;
}

std::optional<Halt> Advance::OnWaiting(HostedLoop& hosted) const {
  if (hosted.virtual_world() == nullptr) return Halt::kWaitingForIo;
  if (goal_.time) {
    hosted.virtual_world()->AdvanceTo(*goal_.time);
    return Halt::kGoalReached;
  }
  if (!hosted.HasWork()) return Halt::kIdle;
  const std::optional<Micros> wake_up = hosted.virtual_world()->next_wake_up();
  if (!wake_up) return Halt::kWaitingForIo;
  hosted.virtual_world()->SetHorizon(wake_up);
  return std::nullopt;
}

std::optional<Halt> StepInRealTime(HostedLoop& hosted, Micros present) {
  if (IsBusy(hosted, present)) return Halt::kGoalReached;
  hosted.StopGatheringCalls();
  hosted.virtual_world()->AdvanceTo(present);
  hosted.virtual_world()->SetHorizon(present);
  const LoopStep step = hosted.Next();
  if (step == LoopStep::kCallback) return RunDue(hosted);
  return step == LoopStep::kWaiting ? Halt::kGoalReached : Halt::kEnded;
}

std::optional<Micros> WakeUpTime(HostedLoop& hosted, Micros present) {
  if (IsBusy(hosted, present)) return hosted.now();
  return hosted.virtual_world()->next_wake_up();
}

}  // namespace tickwise::engine
