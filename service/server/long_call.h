// What the calls share that hold one of gRPC's threads while they run or search: their admission,
// their deadline, and a bound on waiting for the client. Both services use it, on the call's
// thread.
#pragma once

#include <chrono>
#include <memory>
#include <string_view>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "grpcpp/server_context.h"
#include "service/server/grpc_services.h"

namespace tickwise::service {

// Cancels the call if it lives for too long, since a read or a write holds a thread and a slot.
class StallWatchdog {
 public:
  StallWatchdog(grpc::ServerContext& context, const Backend& backend)
      : executor_(backend.executor), target_(std::make_shared<Target>(&context)) {
    const engine::Millis longest_stall(backend.gate.limits.max_write_stall_ms);
    timeout_task_ = executor_.PostAt(SteadyClock::now() + longest_stall, [target = target_] {
      const absl::MutexLock lock(target->mutex);
      if (target->context != nullptr) target->context->TryCancel();
    });
  }

  ~StallWatchdog() {
    executor_.Cancel(timeout_task_);
    const absl::MutexLock lock(target_->mutex);
    target_->context = nullptr;
  }

 private:
  struct Target {
    grpc::ServerContext* context ABSL_GUARDED_BY(mutex);
    absl::Mutex mutex{};
  };

  Executor& executor_;
  const std::shared_ptr<Target> target_;
  Executor::TaskId timeout_task_;
};

// Admits a call, has `work` do it with an OrderCall, and counts it.
template <typename Work>
grpc::Status ServeLongCall(const Backend& backend, std::string_view method, Admission::Kind kind,
                           grpc::ServerContext& context, Work work) {
  const SteadyClock::time_point began = SteadyClock::now();
  const auto admit_and_work = [&]() -> absl::Status {
    RETURN_IF_ERROR(backend.gate.Identify(context).status());
    // The call counts against its limit for as long as this lives.
    ASSIGN_OR_RETURN(const Admission::Slot slot, backend.admission.Enter(kind));
    absl::Status memory;
    const absl::Status status =
        work({.limits = backend.gate.limits,
              .deadline = context.deadline() == std::chrono::system_clock::time_point::max()
                              ? absl::InfiniteFuture()
                              : absl::FromChrono(context.deadline()),
              .cancelled = [&] {
                memory.Update(backend.admission.CheckMemory());
                return !memory.ok() || context.IsCancelled();
              }});
    return absl::IsCancelled(status) && !memory.ok() ? memory : status;
  };
  return backend.gate.FinishCall(method, began, admit_and_work());
}

}  // namespace tickwise::service
