#ifndef TICKWISE_SERVICE_SERVER_STREAM_REACTOR_H_
#define TICKWISE_SERVICE_SERVER_STREAM_REACTOR_H_

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "base/status_macros.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/server_callback.h"
#include "service/convert/errors.h"
#include "service/loops/loop_streams.h"
#include "service/server/grpc_services.h"

namespace tickwise::service {

// Carries a LoopStream over one of gRPC's reactors, `Base`. It owns itself until the call is done.
template <typename Base, typename Stream, typename Response>
class StreamReactor : public Base {
 public:
  StreamReactor(const Backend& backend, std::string_view method)
      : backend_(backend), method_(method) {}

  void OnWriteDone(bool ok) override {
    React([this, ok] {
      writing_ = false;
      if (!ok) Fail(absl::CancelledError("the client has gone"));
      Pump(/*on_executor=*/stream_ && stream_->AwaitsClient());
    });
  }

  void OnCancel() override {
    React([this] {
      Fail(absl::CancelledError("the call was cancelled"));
      Pump(/*on_executor=*/false);
    });
  }

  void OnDone() override {
    // The thread that finished the call may still be on its way out.
    std::unique_lock lock(mutex_);
    const std::shared_ptr<StreamReactor> self = std::move(self_);
    lock.unlock();
  }

  // Admits the call, and then calls `begin`, which gives a status.
  template <typename Begin>
  void Start(std::shared_ptr<StreamReactor> self, const grpc::ServerContextBase& context,
             Admission::Kind kind, Begin begin) {
    weak_self_ = self_ = std::move(self);
    React([this, &context, kind, begin] {
      // A cancellation came first, and the context may be gone.
      if (outcome_) return;
      const absl::Status opened = Open(context, kind);
      Fail(opened.ok() ? begin() : opened);
      Pump(/*on_executor=*/false);
    });
  }

  // This and the two below may only be called from `begin` and within React.
  template <typename Request>
  absl::Status Receive(const Request& request) {
    RETURN_IF_ERROR(backend_.gate.CheckSize(request));
    return stream_->Receive(request);
  }

  // Lets go of the loop at once, though the call can only end after a write that is under way.
  void Fail(const absl::Status& status) {
    if (status.ok() || outcome_) return;
    outcome_ = status;
    stream_.reset();
    place_.reset();
  }

  // Sends the next message if one can go. Only the executor's threads may take long.
  void Pump(bool on_executor) {
    if (writing_ || finished_) return;
    if (outcome_) return this->Finish(Close());
    if (!on_executor) return Wake();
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
  // Any step may have to wait for a loop that is in a long callback. If gRPC's few threads all did,
  // the server would answer nothing, not even a health check.
  template <typename Step>
  void React(Step step) {
    backend_.executor.RunOrPost([self = weak_self_.lock(), step] {
      const std::lock_guard lock(self->mutex_);
      step();
    });
  }

  // Null once the call is ending.
  Stream* stream() { return stream_ ? &*stream_ : nullptr; }

 private:
  absl::Status Open(const grpc::ServerContextBase& context, Admission::Kind kind) {
    ASSIGN_OR_RETURN(Caller caller, backend_.gate.Identify(context));
    ASSIGN_OR_RETURN(Admission::Place place, backend_.admission.Enter(kind));
    place_ = std::move(place);
    stream_.emplace(backend_.loops, std::move(caller), [this] { Wake(); });
    return absl::OkStatus();
  }

  void Wake() {
    if (wake_posted_.exchange(true)) return;
    backend_.executor.Post([weak = weak_self_] {
      if (const std::shared_ptr<StreamReactor> self = weak.lock()) {
        self->wake_posted_ = false;
        const std::lock_guard lock(self->mutex_);
        self->Pump(/*on_executor=*/true);
      }
    });
  }

  grpc::Status Close() {
    finished_ = true;
    stream_.reset();
    place_.reset();
    return backend_.gate.Close(method_, began_, *outcome_);
  }

  const Backend& backend_;
  const std::string_view method_;
  const SteadyClock::time_point began_ = SteadyClock::now();
  std::weak_ptr<StreamReactor> weak_self_;
  std::atomic<bool> wake_posted_ = false;

  std::mutex mutex_;
  std::shared_ptr<StreamReactor> self_;
  Admission::Place place_;
  std::optional<Stream> stream_;
  Response response_;
  std::optional<absl::Status> outcome_;
  bool writing_ = false;
  bool finished_ = false;
};

}  // namespace tickwise::service

#endif  // TICKWISE_SERVICE_SERVER_STREAM_REACTOR_H_
