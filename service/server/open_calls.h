// The calls that can last, so that another thread can end one with a status of its choice: when the
// server stops, a token is withdrawn, or a client stalls. gRPC's TryCancel would tell the client
// only CANCELLED. The handlers of runs, searches and streams enter their calls. Thread-safe.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "grpcpp/server_context.h"

namespace tickwise::service {

class OpenCall;

class OpenCalls {
 public:
  // The call counts as open until the result is destroyed, which may be after its context.
  std::shared_ptr<OpenCall> Enter(grpc::ServerContextBase& context);
  // Ends each call for whose `authorization` header `judge` gives an error.
  void EndRefused(absl::FunctionRef<absl::Status(std::string_view authorization)> judge);

 private:
  friend OpenCall;

  absl::Mutex mutex_;
  std::set<OpenCall*> calls_ ABSL_GUARDED_BY(mutex_);
};

class OpenCall : public std::enable_shared_from_this<OpenCall> {
 public:
  OpenCall(OpenCalls& all, grpc::ServerContextBase& context);
  OpenCall(const OpenCall&) = delete;
  ~OpenCall();

  // The client gets `status`, whose message must be plain ASCII. The handler sees a cancellation.
  void End(const absl::Status& status);
  // What the client was told, if the handler's own result is `status`.
  absl::Status Outcome(const absl::Status& status) const;

 private:
  friend OpenCalls;

  OpenCalls& all_;
  grpc_call* const call_;
  const std::string authorization_;
  mutable absl::Mutex mutex_;
  absl::Status ended_ ABSL_GUARDED_BY(mutex_);
};

// Empty if the client sent no such header.
std::string_view ClientHeader(const grpc::ServerContextBase& context, const char* name);

}  // namespace tickwise::service
