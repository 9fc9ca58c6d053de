// The C++ client of the tickwise.v1 API, for users' programs and our own commands; the .proto files
// document each call. It fills in missing request ids and routing keys, and retries a unary call
// that fails with UNAVAILABLE, which those ids make safe. A Client is thread-safe and cheap to
// copy, and each call blocks its thread.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "tickwise/v1/loop_service.pb.h"
#include "tickwise/v1/order_service.pb.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace tickwise {

class Transport;

struct ConnectionOptions {
  // "host:port" or "unix:PATH". If empty, TICKWISE_SERVER; without that, Connect starts a private
  // `tickwise serve` from PATH, which stops with the last copy of the client. The token and TLS
  // have variables too (docs/server.md).
  std::string address;
  // Either file implies it. Without a CA file, the system's roots are trusted.
  bool tls = false;
  // PEM files: the authority behind the server's certificate, and our own for mutual TLS.
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;
  // Sent as "authorization: Bearer TOKEN".
  std::string token;
  // The deadline of each call, on top of a request's own time limit. WatchEvents and Attach, which
  // last as long as their loop, have none.
  absl::Duration timeout = absl::Seconds(60);
};

class Client {
 public:
  // Gets each message of a stream. Returning false ends the call with CANCELLED.
  template <typename Response>
  using OnMessage = absl::FunctionRef<bool(const Response&)>;
  // Runs a client callback and records what it did; `sequence` is already set.
  using OnInvocation = std::function<void(const v1::Invocation&, v1::CallbackResult&)>;

  // Does not contact the server at an address: the first call does.
  static absl::StatusOr<Client> Connect(const ConnectionOptions& given);
  // Over an existing channel, such as Server::InProcessChannel. Uses the token and the timeout.
  explicit Client(std::shared_ptr<grpc::Channel> channel, const ConnectionOptions& options = {});
  // For the command line, which calls its own handlers without gRPC.
  explicit Client(std::shared_ptr<Transport> transport);

  // Each stream comes in two forms. The one without a callback gathers it into one message.

  absl::Status Run(const v1::RunRequest& request, OnMessage<v1::RunResponse> on_message) const;
  absl::StatusOr<v1::RunResponse> Run(const v1::RunRequest& request) const;
  absl::Status Explore(const v1::ExploreRequest& request,
                       OnMessage<v1::ExploreResponse> on_message) const;
  absl::StatusOr<v1::ExploreResponse> Explore(const v1::ExploreRequest& request) const;
  absl::StatusOr<v1::CheckResponse> Check(const v1::CheckRequest& request) const;
  absl::StatusOr<v1::ProveResponse> Prove(const v1::ProveRequest& request) const;
  absl::StatusOr<v1::ListProfilesResponse> ListProfiles() const;

  absl::StatusOr<v1::Loop> CreateLoop(v1::CreateLoopRequest request) const;
  absl::StatusOr<v1::Loop> GetLoop(const std::string& loop_id) const;
  absl::StatusOr<v1::GetLoopResponse> GetLoop(const v1::GetLoopRequest& request) const;
  absl::StatusOr<v1::ExportLoopResponse> ExportLoop(const std::string& loop_id) const;
  absl::StatusOr<v1::ListLoopsResponse> ListLoops(const v1::ListLoopsRequest& request) const;
  absl::Status DeleteLoop(const std::string& loop_id) const;

  absl::Status Schedule(v1::ScheduleRequest request) const;
  // These four give the handle name.
  absl::StatusOr<std::string> SetTimeout(v1::SetTimeoutRequest request) const;
  absl::StatusOr<std::string> SetInterval(v1::SetIntervalRequest request) const;
  absl::StatusOr<std::string> SetImmediate(v1::SetImmediateRequest request) const;
  absl::StatusOr<std::string> StartIo(v1::StartIoRequest request) const;
  absl::Status NextTick(v1::NextTickRequest request) const;
  absl::Status QueueMicrotask(v1::QueueMicrotaskRequest request) const;
  absl::Status CloseHandle(v1::CloseHandleRequest request) const;
  absl::Status UpdateHandle(v1::UpdateHandleRequest request) const;
  absl::Status Cancel(v1::CancelRequest request) const;
  absl::Status CompleteIo(v1::CompleteIoRequest request) const;

  absl::Status Advance(v1::AdvanceRequest request, OnMessage<v1::AdvanceResponse> on_message) const;
  absl::StatusOr<v1::AdvanceResponse> Advance(v1::AdvanceRequest request) const;
  absl::Status WatchEvents(const v1::WatchEventsRequest& request,
                           OnMessage<v1::WatchEventsResponse> on_message) const;
  // Advances to `goal` over an Attach stream, and runs client callbacks on this thread.
  absl::Status Attach(const std::string& loop_id, const v1::Goal& goal,
                      const OnInvocation& on_invocation,
                      OnMessage<v1::AttachResponse> on_message) const;
  absl::StatusOr<v1::AdvanceResponse> Attach(const std::string& loop_id, const v1::Goal& goal,
                                             const OnInvocation& on_invocation) const;

  // Ends the calls that this client and its copies have under way, and all later ones, with
  // CANCELLED. For a program that is told to stop while other threads wait for a server.
  void CancelCalls() const;

 private:
  std::shared_ptr<Transport> transport_;
};

}  // namespace tickwise
