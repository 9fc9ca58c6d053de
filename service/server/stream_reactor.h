// Carries a LoopStream over one of gRPC's reactors, `Base`. LoopService makes one for each
// streaming call, and it owns itself until the call is done. gRPC's threads and the executor's both
// enter it, and take turns by its lock, which is always taken before a loop's.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "base/status_macros.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/server_callback.h"
#include "service/convert/errors.h"
#include "service/loops/loop_streams.h"
#include "service/server/grpc_services.h"

namespace tickwise::service {

template <typename Base, typename Stream, typename Response>
class StreamReactor : public Base {
 public:
  StreamReactor(const Backend& backend, std::string_view method, grpc::ServerContextBase& context)
      : backend_(backend),
        open_(backend.gate.Open(context)),
        record_(backend.gate.Begin(method, context)) {}

  void OnWriteDone(bool ok) override {
    RunLocked([this, ok] {
      mutex_.AssertHeld();
      writing_ = false;
      if (!ok) Fail(absl::CancelledError("the client has gone"));
      SendNext(/*may_run_loop=*/stream_ && stream_->AwaitsClient());
    });
  }

  void OnCancel() override {
    RunLocked([this] {
      mutex_.AssertHeld();
      Fail(absl::CancelledError("the call was cancelled"));
      SendNext(/*may_run_loop=*/false);
    });
  }

  void OnDone() override {
    // The thread that finished the call may still hold the lock, so wait for it before letting go.
    absl::ReleasableMutexLock lock(mutex_);
    const std::shared_ptr<StreamReactor> self = std::move(self_);
    lock.Release();
  }

  // Admits the call, and then calls `begin`, which gives a status.
  template <typename Begin>
  void Start(std::shared_ptr<StreamReactor> self, Admission::Kind kind, Begin begin) {
    weak_self_ = self;
    {
      const absl::MutexLock lock(mutex_);
      self_ = std::move(self);
    }
    RunLocked([this, kind, begin] {
      mutex_.AssertHeld();
      // A cancellation came first.
      if (outcome_) return;
      const absl::Status opened = Admit(kind);
      Fail(opened.ok() ? begin() : opened);
      SendNext(/*may_run_loop=*/false);
    });
  }

  // For `begin`.
  template <typename Request>
  absl::Status Receive(const Request& request) {
    mutex_.AssertHeld();
    RETURN_IF_ERROR(backend_.gate.CheckSize(request));
    return stream_->Receive(request);
  }

  // Lets go of the loop at once, though the call can only end after a write that is under way.
  void Fail(const absl::Status& status) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (status.ok() || outcome_) return;
    outcome_ = status;
    stream_.reset();
    slot_.reset();
  }

  // Sends the next message if one can go. That may run the loop, so unless `may_run_loop` it is
  // left to the executor.
  void SendNext(bool may_run_loop) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (writing_ || finished_) return;
    if (outcome_) return this->Finish(Close());
    if (awaits_request_) return;
    if (!may_run_loop) return Wake();
    response_.Clear();
    const absl::StatusOr<Flow> flow = stream_->Next(response_);
    if (!flow.ok() || *flow == Flow::kEnd) {
      outcome_ = flow.status();
      this->Finish(Close());
    } else if (*flow == Flow::kLastMessage) {
      outcome_ = absl::OkStatus();
      this->StartWriteAndFinish(&response_, grpc::WriteOptions(), Close());
    } else if (*flow == Flow::kMessage) {
      writing_ = true;
      this->StartWrite(&response_);
    } else if (*flow == Flow::kAgain) {
      Wake();
    }
  }

 protected:
  // Runs `step` with the lock held, on the executor if need be: a step may wait for a loop that is
  // in a long callback, and if gRPC's few threads all did, not even a health check would be
  // answered.
  template <typename Step>
  void RunLocked(Step step) {
    backend_.executor.RunOrPost([self = weak_self_.lock(), step] {
      const absl::MutexLock lock(self->mutex_);
      step();
    });
  }

  // Null once the call is ending. Requires the lock.
  Stream* stream() {
    mutex_.AssertHeld();
    return stream_ ? &*stream_ : nullptr;
  }

  absl::Mutex mutex_;
  // The stream has nothing to say before it.
  bool awaits_request_ ABSL_GUARDED_BY(mutex_) = false;

 private:
  absl::Status Admit(Admission::Kind kind) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    RETURN_IF_ERROR(record_.refusal);
    ASSIGN_OR_RETURN(Admission::Slot slot, backend_.admission.Enter(kind, record_.caller.identity));
    slot_ = std::move(slot);
    stream_.emplace(backend_.loops, record_.caller, [this] { Wake(); });
    return absl::OkStatus();
  }

  void Wake() {
    if (wake_posted_.exchange(true)) return;
    backend_.executor.Post([weak = weak_self_] {
      if (const std::shared_ptr<StreamReactor> self = weak.lock()) {
        self->wake_posted_ = false;
        const absl::MutexLock lock(self->mutex_);
        self->SendNext(/*may_run_loop=*/true);
      }
    });
  }

  grpc::Status Close() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    finished_ = true;
    stream_.reset();
    slot_.reset();
    return backend_.gate.Finish(record_, std::exchange(open_, nullptr)->Outcome(*outcome_));
  }

  const Backend& backend_;
  std::shared_ptr<OpenCall> open_ ABSL_GUARDED_BY(mutex_);
  const CallRecord record_;
  std::weak_ptr<StreamReactor> weak_self_;
  std::atomic<bool> wake_posted_ = false;

  std::shared_ptr<StreamReactor> self_ ABSL_GUARDED_BY(mutex_);
  Admission::Slot slot_ ABSL_GUARDED_BY(mutex_);
  std::optional<Stream> stream_ ABSL_GUARDED_BY(mutex_);
  Response response_ ABSL_GUARDED_BY(mutex_);
  std::optional<absl::Status> outcome_ ABSL_GUARDED_BY(mutex_);
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;
  bool finished_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace tickwise::service
