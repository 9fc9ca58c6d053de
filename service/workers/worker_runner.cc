#include "service/workers/worker_runner.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/orders/call_timer.h"
#include "service/workers/core_sharing.h"
#include "service/workers/protocol.h"
#include "service/workers/worker_pool.h"

namespace tickwise::service {
namespace {

// How long a worker gets to stop by itself when its time is up, and then to send what it has.
constexpr absl::Duration kMaxGrace = absl::Milliseconds(250);

// A worker was ended for going past a limit.
struct CutOff {
  v1::EndReason reason;
  std::string message;
};

// Empty if the worker itself finished the call.
using Ending = absl::StatusOr<std::optional<CutOff>>;

struct TimeLimit {
  std::string_view field;
  double milliseconds;
};

Ending ExplainDeath(int wait_status, const CallTimer& timer, const Limits& limits) {
  const int exit_code = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0;
  const int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
  if (exit_code == kWorkerOutOfMemory) {
    const absl::Status over = OverLimit("max-worker-memory-bytes", limits.max_worker_memory_bytes,
                                        "the script ran out of memory");
    return CutOff{v1::END_REASON_RESOURCE_LIMIT, std::string(over.message())};
  }
  if (exit_code == kWorkerOutOfTime || signal == SIGXCPU) {
    return CutOff{v1::END_REASON_TIME_LIMIT, timer.TimeUpMessage()};
  }
  if (signal == SIGKILL || signal == SIGTERM) {
    return absl::UnavailableError(
        "the script's worker process was killed; the call can be repeated");
  }
  return absl::InternalError(absl::StrCat("the script crashed its worker process (",
                                          signal != 0 ? "signal " : "exit code ",
                                          signal != 0 ? signal : exit_code, ")"));
}

// One call on one worker, from the request to the worker's end or death.
template <typename Response>
class Exchange {
 public:
  Exchange(Worker& worker, CoreSharing::Claim& claim, const OrderCall& call, const CallTimer& timer,
           const Sink<Response>& sink)
      : worker_(worker),
        claim_(claim),
        call_(call),
        timer_(timer),
        sink_(sink),
        // The grace is given twice, and the answer must still reach the client before its deadline.
        grace_(std::min(kMaxGrace, (call.deadline - timer.end()) / 3)) {}

  Ending Perform(const workers::Call& message) {
    worker_.AllowCpu(timer_.end() - absl::Now());
    Outcome outcome = worker_.socket().Send(message, [this] { return IsWithin(grace_); });
    if (outcome == Outcome::kDone) outcome = Relay(grace_);
    reusable_ = outcome == Outcome::kDone;
    if (outcome == Outcome::kGaveUp && !timer_.cancelled()) {
      worker_.SayTimeIsUp();
      if (Relay(absl::Now() - timer_.end() + grace_) != Outcome::kDone && !timer_.cancelled()) {
        return CutOff{v1::END_REASON_TIME_LIMIT, timer_.TimeUpMessage()};
      }
      // It finished at the last moment.
      outcome = Outcome::kDone;
    }
    if (timer_.cancelled()) return absl::CancelledError("the call was cancelled");
    claim_.Release();
    if (outcome == Outcome::kClosed) return ExplainDeath(worker_.Kill(), timer_, call_.limits);
    if (outcome == Outcome::kMalformed) {
      return absl::InternalError("the script's worker process sent a malformed or huge message");
    }
    RETURN_IF_ERROR(ToStatus(end_));
    return std::nullopt;
  }

  bool worker_is_reusable() const { return reusable_; }

 private:
  using Outcome = MessageSocket::Outcome;

  bool IsWithin(absl::Duration overtime) {
    const bool must_stop = timer_.ShouldStop();
    if (timer_.cancelled()) return false;
    if (must_stop) claim_.Hurry();
    const absl::Duration left =
        timer_.end() + (must_stop ? overtime : absl::ZeroDuration()) - absl::Now();
    worker_.socket().AskEvery(std::min(claim_.Poll(), left));
    return !must_stop || left > absl::ZeroDuration();
  }

  // Passes responses on until the end. While the sink blocks nothing is read, so the worker waits.
  Outcome Relay(absl::Duration overtime) {
    workers::Reply reply;
    Response response;
    while (true) {
      const Outcome outcome = worker_.socket().Receive(reply, [&] { return IsWithin(overtime); });
      if (outcome != Outcome::kDone) return outcome;
      if (reply.has_end()) {
        end_ = reply.end();
        return Outcome::kDone;
      }
      if (!response.ParseFromString(reply.response())) return Outcome::kMalformed;
      claim_.set_idle(true);
      timer_.Send(sink_, response);
      claim_.set_idle(false);
    }
  }

  Worker& worker_;
  CoreSharing::Claim& claim_;
  const OrderCall& call_;
  CallTimer timer_;
  const Sink<Response>& sink_;
  const absl::Duration grace_;
  workers::End end_;
  bool reusable_ = false;
};

// A program runs on its call's thread, which waits for its turns where it polls for cancellation.
// A small one ends before its first poll, and claims nothing.
class TakingTurns {
 public:
  TakingTurns(CoreSharing& sharing, const OrderCall& call, TimeLimit limit)
      : sharing_(sharing), original_(call), call_(call) {
    // If the limit is bad, the runner refuses it.
    const absl::StatusOr<CallTimer> timer = CallTimer::Start(limit.field, limit.milliseconds, call);
    if (timer.ok()) end_ = timer->end();
    call_.cancelled = [this] { return !AwaitTurn(); };
  }
  TakingTurns(const TakingTurns&) = delete;

  const OrderCall& call() const { return call_; }

  template <typename Response>
  Sink<Response> Around(const Sink<Response>& sink) {
    return [this, &sink](const Response& response) {
      if (claim_) claim_->set_idle(true);
      const bool sent = sink(response);
      if (claim_) claim_->set_idle(false);
      return sent;
    };
  }

 private:
  // False if the call is cancelled first.
  bool AwaitTurn() {
    if (!claim_) claim_.emplace(sharing_, original_.identity);
    while (!original_.cancelled()) {
      if (absl::Now() >= end_) claim_->Hurry();
      if (claim_->AwaitCore()) return true;
    }
    return false;
  }

  CoreSharing& sharing_;
  const OrderCall& original_;
  OrderCall call_;
  absl::Time end_ = absl::InfiniteFuture();
  std::optional<CoreSharing::Claim> claim_;
};

bool EnvironmentAllowsUnconfined() {
  const char* value = std::getenv("TICKWISE_ALLOW_UNCONFINED");
  bool allowed = false;
  return value != nullptr && absl::SimpleAtob(value, &allowed) && allowed;
}

class WorkerRunner final : public OrderRunner {
 public:
  explicit WorkerRunner(WorkerOptions options)
      : allow_unconfined_(options.allow_unconfined || EnvironmentAllowsUnconfined()),
        sharing_(options.cores) {}

  absl::Status Run(const v1::RunRequest& request, const OrderCall& call,
                   const Sink<v1::RunResponse>& sink) override {
    const TimeLimit limit{"time_limit_ms", request.time_limit_ms()};
    if (!request.has_script()) {
      TakingTurns turns(sharing_, call, limit);
      return local_.Run(request, turns.call(), turns.Around(sink));
    }
    workers::Call message;
    message.set_run(request.SerializeAsString());
    bool has_result = false;
    const Ending cut_off =
        Delegate<v1::RunResponse>(message, limit, call, [&](const auto& response) {
          has_result = response.has_result();
          return sink(response);
        });
    if (!cut_off.ok() || !*cut_off || has_result) return cut_off.status();
    v1::RunResponse last;
    last.mutable_result()->set_reason((*cut_off)->reason);
    last.mutable_result()->set_message((*cut_off)->message);
    sink(last);
    return absl::OkStatus();
  }

  absl::Status Explore(const v1::ExploreRequest& request, const OrderCall& call,
                       const Sink<v1::ExploreResponse>& sink) override {
    if (!request.has_script()) {
      TakingTurns turns(sharing_, call, LimitOf(request.limits()));
      return local_.Explore(request, turns.call(), turns.Around(sink));
    }
    workers::Call message;
    message.set_explore(request.SerializeAsString());
    bool has_result = false;
    v1::ExploreResponse last;
    v1::Exploration& result = *last.mutable_result();
    const Ending cut_off = Delegate<v1::ExploreResponse>(
        message, LimitOf(request.limits()), call, [&](const auto& response) {
          has_result = response.has_result();
          result.set_orders(result.orders() + response.orders_size());
          result.set_paths(std::max(result.paths(), response.progress().paths()));
          return sink(response);
        });
    if (!cut_off.ok() || !*cut_off || has_result) return cut_off.status();
    result.add_causes((*cut_off)->message);
    sink(last);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::CheckResponse> Check(const v1::CheckRequest& request,
                                          const OrderCall& call) override {
    if (!request.has_script()) {
      TakingTurns turns(sharing_, call, LimitOf(request.limits()));
      return local_.Check(request, turns.call());
    }
    workers::Call message;
    message.set_check(request.SerializeAsString());
    v1::CheckResponse judgement;
    const Ending cut_off = Delegate<v1::CheckResponse>(message, LimitOf(request.limits()), call,
                                                       [&judgement](const auto& response) {
                                                         judgement = response;
                                                         return true;
                                                       });
    RETURN_IF_ERROR(cut_off.status());
    if (*cut_off && judgement.verdict() == v1::VERDICT_UNSPECIFIED) {
      judgement.set_verdict(v1::VERDICT_UNKNOWN);
      judgement.set_reason((*cut_off)->message);
    }
    return judgement;
  }

  absl::StatusOr<v1::ProveResponse> Prove(const v1::ProveRequest& request,
                                          const OrderCall& call) override {
    if (!request.has_script()) {
      TakingTurns turns(sharing_, call, LimitOf(request.limits()));
      return local_.Prove(request, turns.call());
    }
    workers::Call message;
    message.set_prove(request.SerializeAsString());
    v1::ProveResponse proof;
    const Ending cut_off = Delegate<v1::ProveResponse>(message, LimitOf(request.limits()), call,
                                                       [&proof](const auto& response) {
                                                         proof = response;
                                                         return true;
                                                       });
    RETURN_IF_ERROR(cut_off.status());
    if (*cut_off && proof.verdict() == v1::PROOF_VERDICT_UNSPECIFIED) {
      proof.set_verdict(v1::PROOF_VERDICT_UNKNOWN);
      proof.mutable_search()->add_causes((*cut_off)->message);
      v1::TestProof& whole = *proof.add_tests();
      whole.set_verdict(v1::PROOF_VERDICT_UNKNOWN);
      whole.set_reason((*cut_off)->message);
    }
    return proof;
  }

  void ForkWorker(const Limits& limits) {
    absl::StatusOr<std::unique_ptr<Worker>> worker =
        Worker::Start(Worker::Origin::kForked, limits.max_worker_memory_bytes);
    // Otherwise the first call starts one, or says why it cannot.
    if (!worker.ok() || !(*worker)->AwaitReady(allow_unconfined_, [] { return true; }).ok()) return;
    pool_.Return("", *std::move(worker));
  }

 private:
  static TimeLimit LimitOf(const v1::SearchLimits& limits) {
    return {"limits.time_limit_ms", limits.time_limit_ms()};
  }

  template <typename Response>
  Ending Delegate(workers::Call& message, TimeLimit limit, const OrderCall& call,
                  const Sink<Response>& sink) {
    message.mutable_limits()->assign(reinterpret_cast<const char*>(&call.limits), sizeof(Limits));
    message.set_deadline_unix_micros(absl::ToUnixMicros(call.deadline));
    ASSIGN_OR_RETURN(std::unique_ptr<Worker> worker,
                     pool_.Take(call.identity, call.limits.max_worker_memory_bytes));
    CoreSharing::Claim claim(sharing_, call.identity, worker->pid());
    // Whoever crowds the server starts the worker that a newcomer will need.
    if (claim.is_one_of_a_crowd()) pool_.KeepSpare(call.limits.max_worker_memory_bytes);
    RETURN_IF_ERROR(worker->AwaitReady(allow_unconfined_, [&] {
      worker->socket().AskEvery(claim.Poll());
      return !call.cancelled() && absl::Now() < call.deadline;
    }));
    const auto keep_worker = [&] {
      claim.Release();
      pool_.Return(call.identity, std::move(worker));
    };
    // Only now, so that starting a process is not charged to the script.
    const absl::StatusOr<CallTimer> timer = CallTimer::Start(limit.field, limit.milliseconds, call);
    if (!timer.ok()) {
      keep_worker();
      return timer.status();
    }
    Exchange<Response> exchange(*worker, claim, call, *timer, sink);
    Ending ending = exchange.Perform(message);
    if (exchange.worker_is_reusable()) keep_worker();
    return ending;
  }

  const bool allow_unconfined_;
  LocalOrderRunner local_;
  CoreSharing sharing_;
  WorkerPool pool_;
};

}  // namespace

std::unique_ptr<OrderRunner> MakeWorkerRunner(WorkerOptions options) {
  return std::make_unique<WorkerRunner>(options);
}

std::unique_ptr<OrderRunner> MakeRunnerWithForkedWorker(const Limits& limits,
                                                        WorkerOptions options) {
  auto runner = std::make_unique<WorkerRunner>(options);
  runner->ForkWorker(limits);
  return runner;
}

}  // namespace tickwise::service
