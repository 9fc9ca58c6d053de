#include "clients/cpp/client.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "clients/cpp/transport.h"

namespace tickwise {
namespace {

constexpr int kAttempts = 3;
constexpr absl::Duration kFirstBackoff = absl::Milliseconds(50);

std::string RandomId() {
  thread_local absl::BitGen random;
  return absl::StrFormat("%016x%016x", absl::Uniform<uint64_t>(random),
                         absl::Uniform<uint64_t>(random));
}

Transport::Call OnOrders(std::string_view method, double time_limit_ms = 0) {
  return {.method = absl::StrCat("/tickwise.v1.OrderService/", method),
          .extra_time = absl::Milliseconds(time_limit_ms > 0 ? time_limit_ms : 0)};
}

// Metadata must be printable, and an id that is not will be refused wherever it lands.
Transport::Call OnLoop(std::string_view method, std::string_view loop_id) {
  const std::string_view key = loop_id.substr(0, std::min<size_t>(loop_id.find('.'), 64));
  const bool printable = std::ranges::all_of(key, [](char c) { return c > ' ' && c <= '~'; });
  return {.method = absl::StrCat("/tickwise.v1.LoopService/", method),
          .routing_key = std::string(printable ? key : "")};
}

Transport::Call WithoutDeadline(Transport::Call call) {
  call.extra_time = absl::InfiniteDuration();
  return call;
}

template <typename Response>
absl::StatusOr<Response> Unary(Transport& transport, const Transport::Call& call,
                               const Transport::Message& request) {
  for (int attempt = 1;; ++attempt) {
    Response response;
    absl::Status status = transport.Unary(call, request, response);
    if (status.ok()) return response;
    if (!absl::IsUnavailable(status) || attempt == kAttempts) return status;
    absl::SleepFor(kFirstBackoff * attempt);
  }
}

// A unary call that changes a loop.
template <typename Response, typename Request>
absl::StatusOr<Response> Change(Transport& transport, std::string_view method, Request& request) {
  if (request.request_id().empty()) request.set_request_id(RandomId());
  return Unary<Response>(transport, OnLoop(method, request.loop_id()), request);
}

// Tries again only if nothing has arrived, so that no message is given twice.
template <typename Response>
absl::Status Stream(Transport& transport, const Transport::Call& call,
                    const Transport::Message& request, Client::OnMessage<Response> on_message) {
  bool received = false;
  for (int attempt = 1;; ++attempt) {
    Response buffer;
    absl::Status status =
        transport.Stream(call, request, buffer, [&](const Transport::Message& message) {
          received = true;
          return on_message(google::protobuf::DownCastMessage<Response>(message));
        });
    if (!absl::IsUnavailable(status) || received || attempt == kAttempts) return status;
    absl::SleepFor(kFirstBackoff * attempt);
  }
}

template <typename Response>
auto GatherInto(Response& all) {
  return [&all](const Response& part) {
    all.MergeFrom(part);
    return true;
  };
}

template <typename Response>
absl::StatusOr<std::string> HandleOf(const absl::StatusOr<Response>& response) {
  RETURN_IF_ERROR(response.status());
  return response->handle();
}

template <typename Response>
absl::StatusOr<v1::Loop> LoopOf(const absl::StatusOr<Response>& response) {
  RETURN_IF_ERROR(response.status());
  return response->loop();
}

}  // namespace

Client::Client(std::shared_ptr<Transport> transport) : transport_(std::move(transport)) {}

void Client::CancelCalls() const { transport_->CancelCalls(); }

absl::Status Client::Run(const v1::RunRequest& request,
                         OnMessage<v1::RunResponse> on_message) const {
  return Stream(*transport_, OnOrders("Run", request.time_limit_ms()), request, on_message);
}

absl::StatusOr<v1::RunResponse> Client::Run(const v1::RunRequest& request) const {
  v1::RunResponse all;
  RETURN_IF_ERROR(Run(request, GatherInto(all)));
  return all;
}

absl::Status Client::Explore(const v1::ExploreRequest& request,
                             OnMessage<v1::ExploreResponse> on_message) const {
  return Stream(*transport_, OnOrders("Explore", request.limits().time_limit_ms()), request,
                on_message);
}

absl::StatusOr<v1::ExploreResponse> Client::Explore(const v1::ExploreRequest& request) const {
  v1::ExploreResponse all;
  RETURN_IF_ERROR(Explore(request, GatherInto(all)));
  all.clear_progress();
  return all;
}

absl::StatusOr<v1::CheckResponse> Client::Check(const v1::CheckRequest& request) const {
  return Unary<v1::CheckResponse>(*transport_, OnOrders("Check", request.limits().time_limit_ms()),
                                  request);
}

absl::StatusOr<v1::ProveResponse> Client::Prove(const v1::ProveRequest& request) const {
  return Unary<v1::ProveResponse>(*transport_, OnOrders("Prove", request.limits().time_limit_ms()),
                                  request);
}

absl::StatusOr<v1::ListProfilesResponse> Client::ListProfiles() const {
  return Unary<v1::ListProfilesResponse>(*transport_, OnOrders("ListProfiles"),
                                         v1::ListProfilesRequest());
}

absl::StatusOr<v1::Loop> Client::CreateLoop(v1::CreateLoopRequest request) const {
  if (request.request_id().empty()) request.set_request_id(RandomId());
  // Taken from the request id, so that a caller's own retry reaches the same server.
  const auto key = static_cast<uint32_t>(std::hash<std::string>()(request.request_id()));
  return LoopOf(Unary<v1::CreateLoopResponse>(
      *transport_, OnLoop("CreateLoop", absl::StrFormat("%08x", key)), request));
}

absl::StatusOr<v1::Loop> Client::GetLoop(const std::string& loop_id) const {
  v1::GetLoopRequest request;
  request.set_loop_id(loop_id);
  return LoopOf(Unary<v1::GetLoopResponse>(*transport_, OnLoop("GetLoop", loop_id), request));
}

absl::StatusOr<v1::GetLoopResponse> Client::GetLoop(const v1::GetLoopRequest& request) const {
  return Unary<v1::GetLoopResponse>(*transport_, OnLoop("GetLoop", request.loop_id()), request);
}

absl::StatusOr<v1::ExportLoopResponse> Client::ExportLoop(const std::string& loop_id) const {
  v1::ExportLoopRequest request;
  request.set_loop_id(loop_id);
  return Unary<v1::ExportLoopResponse>(*transport_, OnLoop("ExportLoop", loop_id), request);
}

absl::StatusOr<v1::ListLoopsResponse> Client::ListLoops(const v1::ListLoopsRequest& request) const {
  return Unary<v1::ListLoopsResponse>(*transport_, OnLoop("ListLoops", ""), request);
}

absl::Status Client::DeleteLoop(const std::string& loop_id) const {
  v1::DeleteLoopRequest request;
  request.set_loop_id(loop_id);
  return Change<v1::DeleteLoopResponse>(*transport_, "DeleteLoop", request).status();
}

absl::Status Client::Schedule(v1::ScheduleRequest request) const {
  return Change<v1::ScheduleResponse>(*transport_, "Schedule", request).status();
}

absl::StatusOr<std::string> Client::SetTimeout(v1::SetTimeoutRequest request) const {
  return HandleOf(Change<v1::SetTimeoutResponse>(*transport_, "SetTimeout", request));
}

absl::StatusOr<std::string> Client::SetInterval(v1::SetIntervalRequest request) const {
  return HandleOf(Change<v1::SetIntervalResponse>(*transport_, "SetInterval", request));
}

absl::StatusOr<std::string> Client::SetImmediate(v1::SetImmediateRequest request) const {
  return HandleOf(Change<v1::SetImmediateResponse>(*transport_, "SetImmediate", request));
}

absl::StatusOr<std::string> Client::StartIo(v1::StartIoRequest request) const {
  return HandleOf(Change<v1::StartIoResponse>(*transport_, "StartIo", request));
}

absl::Status Client::NextTick(v1::NextTickRequest request) const {
  return Change<v1::NextTickResponse>(*transport_, "NextTick", request).status();
}

absl::Status Client::QueueMicrotask(v1::QueueMicrotaskRequest request) const {
  return Change<v1::QueueMicrotaskResponse>(*transport_, "QueueMicrotask", request).status();
}

absl::Status Client::CloseHandle(v1::CloseHandleRequest request) const {
  return Change<v1::CloseHandleResponse>(*transport_, "CloseHandle", request).status();
}

absl::Status Client::UpdateHandle(v1::UpdateHandleRequest request) const {
  return Change<v1::UpdateHandleResponse>(*transport_, "UpdateHandle", request).status();
}

absl::Status Client::Cancel(v1::CancelRequest request) const {
  return Change<v1::CancelResponse>(*transport_, "Cancel", request).status();
}

absl::Status Client::CompleteIo(v1::CompleteIoRequest request) const {
  return Change<v1::CompleteIoResponse>(*transport_, "CompleteIo", request).status();
}

absl::Status Client::Advance(v1::AdvanceRequest request,
                             OnMessage<v1::AdvanceResponse> on_message) const {
  if (request.request_id().empty()) request.set_request_id(RandomId());
  return Stream(*transport_, OnLoop("Advance", request.loop_id()), request, on_message);
}

absl::StatusOr<v1::AdvanceResponse> Client::Advance(v1::AdvanceRequest request) const {
  v1::AdvanceResponse all;
  RETURN_IF_ERROR(Advance(std::move(request), GatherInto(all)));
  return all;
}

absl::Status Client::WatchEvents(const v1::WatchEventsRequest& request,
                                 OnMessage<v1::WatchEventsResponse> on_message) const {
  return Stream(*transport_, WithoutDeadline(OnLoop("WatchEvents", request.loop_id())), request,
                on_message);
}

absl::Status Client::Attach(const std::string& loop_id, const v1::Goal& goal,
                            const OnInvocation& on_invocation,
                            OnMessage<v1::AttachResponse> on_message) const {
  v1::AttachRequest opening;
  opening.set_loop_id(loop_id);
  *opening.mutable_advance() = goal;
  return transport_->Attach(WithoutDeadline(OnLoop("Attach", loop_id)), opening, on_invocation,
                            on_message);
}

absl::StatusOr<v1::AdvanceResponse> Client::Attach(const std::string& loop_id, const v1::Goal& goal,
                                                   const OnInvocation& on_invocation) const {
  v1::AdvanceResponse all;
  absl::Status status =
      Attach(loop_id, goal, on_invocation, [&all](const v1::AttachResponse& part) {
        all.mutable_events()->MergeFrom(part.events());
        if (part.has_stop()) *all.mutable_stop() = part.stop();
        return true;
      });
  RETURN_IF_ERROR(status);
  return all;
}

}  // namespace tickwise
