// What the calls share that hold one of gRPC's threads while they run or search: their admission,
// their deadline, and a bound on waiting for the client. Both services use it, on the call's
// thread.
#pragma once

#include <chrono>
#include <memory>
#include <string_view>

#include "absl/time/time.h"
#include "base/status_macros.h"
#include "grpcpp/server_context.h"
#include "service/convert/errors.h"
#include "service/server/grpc_services.h"

namespace tickwise::service {

// Cancels the call if it lives for too long, since a read or a write holds a thread and a slot.
class StallWatchdog {
 public:
  StallWatchdog(OpenCall& call, const Backend& backend) : executor_(backend.executor) {
    const uint64_t longest_ms = backend.gate.limits().max_write_stall_ms;
    const auto cancel = [weak = call.weak_from_this(), longest_ms] {
      const absl::Status stalled =
          OverLimit("max-write-stall-ms", longest_ms, "the client stopped reading or answering");
      if (const auto alive = weak.lock()) alive->End(absl::CancelledError(stalled.message()));
    };
    timeout_task_ = executor_.PostAt(SteadyClock::now() + engine::Millis(longest_ms), cancel);
  }

  ~StallWatchdog() { executor_.Cancel(timeout_task_); }

 private:
  Executor& executor_;
  Executor::TaskId timeout_task_;
};

// Admits a call, has `work` do it with an OrderCall and its OpenCall, and reports it.
template <typename Work>
grpc::Status ServeLongCall(const Backend& backend, std::string_view method, Admission::Kind kind,
                           grpc::ServerContext& context, Work work) {
  const std::shared_ptr<OpenCall> open = backend.gate.Open(context);
  const CallRecord record = backend.gate.Begin(method, context);
  const auto admit_and_work = [&]() -> absl::Status {
    RETURN_IF_ERROR(record.refusal);
    const std::string& identity = record.caller.identity;
    // The call counts against its limit for as long as this lives.
    ASSIGN_OR_RETURN(const Admission::Slot slot, backend.admission.Enter(kind, identity));
    absl::Status memory;
    const OrderCall call{
        .limits = backend.gate.limits(),
        .deadline = context.deadline() == std::chrono::system_clock::time_point::max()
                        ? absl::InfiniteFuture()
                        : absl::FromChrono(context.deadline()),
        .cancelled =
            [&] {
              memory.Update(backend.admission.CheckMemory());
              return !memory.ok() || context.IsCancelled();
            },
        .identity = identity};
    const absl::Status status = work(call, *open);
    return absl::IsCancelled(status) && !memory.ok() ? memory : status;
  };
  return backend.gate.Finish(record, open->Outcome(admit_and_work()));
}

}  // namespace tickwise::service
