#include "conformance/programs/operations.h"

namespace tickwise::conformance {
namespace {

template <typename Arguments>
Scheduled TargetOf(const Arguments& arguments) {
  Scheduled scheduled{.runs_in_client = arguments.has_client_callback(),
                      .handle = arguments.handle()};
  if (arguments.has_callback()) scheduled.callback = arguments.callback();
  if (arguments.has_log()) scheduled.log = arguments.log();
  return scheduled;
}

}  // namespace

std::optional<Scheduled> ScheduledBy(const v1::Operation& operation) {
  switch (operation.action_case()) {
    case v1::Operation::kSetTimeout:
      return TargetOf(operation.set_timeout());
    case v1::Operation::kSetInterval:
      return TargetOf(operation.set_interval());
    case v1::Operation::kSetImmediate:
      return TargetOf(operation.set_immediate());
    case v1::Operation::kNextTick:
      return TargetOf(operation.next_tick());
    case v1::Operation::kQueueMicrotask:
      return TargetOf(operation.queue_microtask());
    case v1::Operation::kStartIo:
      return TargetOf(operation.start_io());
    case v1::Operation::kCloseHandle:
      return TargetOf(operation.close_handle());
    case v1::Operation::kOnBeforeExit:
      return TargetOf(operation.on_before_exit());
    case v1::Operation::kOnExit:
      return TargetOf(operation.on_exit());
    case v1::Operation::kOnUncaughtException:
      return TargetOf(operation.on_uncaught_exception());
    default:
      return std::nullopt;
  }
}

bool IsPlain(const v1::Operation& operation) {
  return !operation.has_repeat() && !operation.has_first_run() && !operation.has_last_run();
}

}  // namespace tickwise::conformance
