#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "service/loops/loop_calls.h"
#include "service/loops/loop_streams.h"
#include "tests/fuzz/targets.h"
#include "tests/service/random_program.h"

namespace tickwise::tests {
namespace {

using Double = std::numeric_limits<double>;
// Around Node's longest delay and the end of virtual time, and what is no duration at all.
constexpr auto kEdgeMilliseconds =
    std::to_array<double>({0.001, 0.999, 2147483647, 2147483648, 1e12, 2e12, 4e12, 1e19, -1,
                           Double::infinity(), Double::quiet_NaN()});

// Makes the calls that the input spells, without gRPC or threads, so that a fault repeats.
class CallSequence {
 public:
  explicit CallSequence(std::string_view input) : input_(input) {}

  void Run() {
    v1::CreateLoopRequest request;
    request.set_profile(kFuzzedProfiles.at(pick_(kFuzzedProfiles.size())));
    request.set_include_queues(true);
    *request.mutable_callbacks() =
        service::RandomProgram(pick_, request.profile() != "node8").callbacks();
    v1::CreateLoopResponse created;
    CHECK_OK(calls_.Handle(request, created));
    id_ = created.loop().id();
    CHECK_OK(Open(watch_).Receive(OnLoop<v1::WatchEventsRequest>()));

    while (!input_.empty()) {
      Act();
      Watch();
    }

    watch_.reset();
    advance_.reset();
    attach_.reset();
    v1::DeleteLoopResponse deleted;
    CHECK_OK(calls_.Handle(OnLoop<v1::DeleteLoopRequest>(), deleted));
    CHECK_EQ(loops_.bytes(), 0U);
  }

 private:
  void Act() {
    switch (pick_(12)) {
      case 0:
      case 1: {
        auto request = OnLoop<v1::ScheduleRequest>();
        Fill(request);
        return Change<v1::ScheduleResponse>(request);
      }
      case 2: {
        auto request = OnLoop<v1::CancelRequest>();
        request.set_handle(AnyHandle());
        return Change<v1::CancelResponse>(request);
      }
      case 3: {
        auto request = OnLoop<v1::CompleteIoRequest>();
        request.set_handle(AnyHandle());
        return Change<v1::CompleteIoResponse>(request);
      }
      case 4: {
        auto request = OnLoop<v1::AdvanceRequest>();
        *request.mutable_goal() = AnyGoal();
        request.set_request_id(AnyRequestId());
        if (!Open(advance_).Receive(request).ok()) advance_.reset();
        // Otherwise it stays open while other calls are made.
        if (pick_(4) != 0) Drain<v1::AdvanceResponse>(advance_);
        return;
      }
      case 5:
        return Drain<v1::AdvanceResponse>(advance_);
      case 6: {
        auto request = OnLoop<v1::UpdateHandleRequest>();
        request.set_handle(AnyHandle());
        request.set_update(static_cast<v1::HandleUpdate>(pick_(5)));
        return Change<v1::UpdateHandleResponse>(request);
      }
      case 7: {
        auto request = OnLoop<v1::SetTimeoutRequest>();
        request.mutable_timer()->set_delay_ms(AnyMilliseconds());
        request.mutable_timer()->set_callback(absl::StrCat("c", pick_(5)));
        return Change<v1::SetTimeoutResponse>(request);
      }
      case 8: {
        auto request = OnLoop<v1::StartIoRequest>();
        request.mutable_io()->set_kind(static_cast<v1::IoKind>(pick_(6)));
        request.mutable_io()->set_latency_ms(AnyMilliseconds());
        request.mutable_io()->set_completed_by_client(pick_(2) == 1);
        if (pick_(2) == 1) request.mutable_io()->set_jobs(pick_(4));
        return Change<v1::StartIoResponse>(request);
      }
      default:
        return ActOnAttach();
    }
  }

  void ActOnAttach() {
    if (!attach_ || pick_(8) == 0) Open(attach_);
    auto request = OnLoop<v1::AttachRequest>();
    const uint32_t step = pick_(4);
    if (step == 1) *request.mutable_advance() = AnyGoal();
    if (step > 1) {
      request.mutable_result()->set_sequence(Describe().last_sequence() + 1);
      Fill(*request.mutable_result());
      if (pick_(8) == 1) request.mutable_result()->set_error("boom");
    }
    if (!attach_->Receive(request).ok()) attach_.reset();
    Drain<v1::AttachResponse>(attach_);
  }

  template <typename Batch>
  void Fill(Batch& batch) {
    for (uint32_t left = pick_(4); left > 0; --left) {
      v1::Operation& operation = *batch.add_operations() = service::RandomOperation(pick_, true);
      if (pick_(2) == 0) continue;
      if (operation.has_busy_ms()) operation.set_busy_ms(AnyMilliseconds());
      if (operation.has_start_io()) operation.mutable_start_io()->set_completed_by_client(true);
      if (operation.has_next_tick()) operation.mutable_next_tick()->set_client_callback("f");
      if (operation.has_set_timeout()) operation.mutable_set_timeout()->set_client_callback("f");
      if (operation.has_set_interval()) operation.mutable_set_interval()->set_client_callback("f");
      if (operation.has_set_immediate())
        operation.mutable_set_immediate()->set_client_callback("f");
    }
    if (pick_(4) != 1) return;
    v1::Callback& hiding = *batch.add_callbacks();
    hiding.set_label("c0");
    *hiding.add_operations() = service::RandomOperation(pick_, true);
  }

  v1::Goal AnyGoal() {
    v1::Goal goal;
    const uint32_t kind = pick_(16);
    if (kind == 15) {
      goal.set_finish(true);
    } else if (kind % 4 == 1) {
      goal.set_time_ms(AnyMilliseconds());
    } else if (kind % 4 == 2) {
      goal.set_duration_ms(AnyMilliseconds());
    } else if (kind % 4 == 3) {
      goal.set_callbacks(pick_(4));
    }
    return goal;
  }

  double AnyMilliseconds() {
    return pick_(8) == 7 ? kEdgeMilliseconds.at(pick_(kEdgeMilliseconds.size())) : pick_(20);
  }

  // The server's own names for handles begin with "#".
  std::string AnyHandle() {
    const uint32_t number = pick_(8);
    return absl::StrCat(number < 4 ? "h" : "#", number % 4);
  }

  std::string AnyRequestId() { return pick_(4) == 1 ? absl::StrCat(pick_(3)) : ""; }

  template <typename Request>
  Request OnLoop() const {
    Request request;
    request.set_loop_id(id_);
    return request;
  }

  template <typename Response, typename Request>
  void Change(Request request) {
    request.set_request_id(AnyRequestId());
    const std::string before = Describe().SerializeAsString();
    Response response;
    if (!calls_.Handle(request, response).ok()) CHECK_EQ(Describe().SerializeAsString(), before);
  }

  v1::Loop Describe() {
    v1::GetLoopResponse response;
    CHECK_OK(calls_.Handle(OnLoop<v1::GetLoopRequest>(), response));
    return response.loop();
  }

  template <typename Stream>
  Stream& Open(std::optional<Stream>& stream) {
    return stream.emplace(loops_, caller_, [] {});
  }

  template <typename Response, typename Stream>
  void Drain(std::optional<Stream>& stream) {
    while (stream) {
      Response response;
      const service::Flow flow = stream->Next(response).value_or(service::Flow::kEnd);
      if (flow == service::Flow::kWait) return;
      if (flow == service::Flow::kEnd || flow == service::Flow::kLastMessage) stream.reset();
    }
  }

  // A watcher sees every event once, in order, and in time that never goes back.
  void Watch() {
    for (service::Flow flow = service::Flow::kMessage; flow == service::Flow::kMessage;) {
      v1::WatchEventsResponse response;
      flow = watch_->Next(response).value();
      for (const v1::Event& event : response.events()) {
        CHECK_EQ(event.sequence(), last_.sequence() + 1);
        CHECK_GE(event.time_ms(), last_.time_ms());
        last_ = event;
      }
    }
    CHECK_EQ(last_.sequence(), Describe().last_sequence());
  }

  std::string_view input_;
  const service::Pick pick_ = [this](uint32_t count) -> uint32_t {
    if (input_.empty()) return 0;
    const auto byte = static_cast<unsigned char>(input_.front());
    input_.remove_prefix(1);
    return byte % count;
  };
  const service::Limits limits_{.max_callbacks = 20, .max_pending_callbacks = 200};
  const service::Caller caller_;
  service::Executor executor_{0};
  service::LoopRegistry loops_{limits_, executor_};
  service::LoopCalls calls_{loops_, caller_};
  std::string id_;
  std::optional<service::WatchStream> watch_;
  std::optional<service::AdvanceStream> advance_;
  std::optional<service::AttachStream> attach_;
  v1::Event last_;
};

}  // namespace

void FuzzCalls(std::string_view input) { CallSequence(input).Run(); }

}  // namespace tickwise::tests
