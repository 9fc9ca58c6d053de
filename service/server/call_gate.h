// What happens to every call before and after its work: its headers are screened, its caller is
// identified and its size checked, and at the end it is counted and logged, and its status is
// converted. The ports' credentials and the gRPC handlers call it. Thread-safe.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "google/protobuf/message_lite.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/status.h"
#include "service/limits.h"
#include "service/server/access_log.h"
#include "service/server/call_record.h"
#include "service/server/metrics.h"
#include "service/server/open_calls.h"
#include "service/server/reloadable.h"
#include "service/server/secrets.h"

namespace tickwise::service {

class CallGate {
 public:
  explicit CallGate(const Limits& limits) : limits_(limits) {}

  const Limits& limits() const { return limits_; }
  std::shared_ptr<const Secrets> secrets() const { return secrets_.Get(); }
  // Also ends the open calls whose tokens are gone.
  void SetSecrets(Secrets secrets);
  // Before the first call. Either may be null.
  void ReportTo(Metrics* metrics, AccessLog* log);

  // As a call's headers arrive: refuses and reports it, if the gate is closed.
  absl::Status Screen(std::string_view path);
  // For a call that can last. Use it before Begin, so that it cannot slip past a reload or Close.
  std::shared_ptr<OpenCall> Open(grpc::ServerContextBase& context) { return open_.Enter(context); }
  CallRecord Begin(std::string_view method, const grpc::ServerContextBase& context) const;
  absl::Status CheckSize(const google::protobuf::MessageLite& request) const;
  // Reports the call, and gives its status with an ErrorInfo.
  grpc::Status Finish(const CallRecord& call, absl::Status status) const;

  // Ends all open and later calls with UNAVAILABLE.
  void Close();
  // When Screen last let a call through.
  SteadyClock::time_point last_passed() const { return last_passed_; }

 private:
  void Report(const CallRecord& call, absl::StatusCode code) const;

  const Limits& limits_;
  Reloadable<Secrets> secrets_;
  OpenCalls open_;
  Metrics* metrics_ = nullptr;
  AccessLog* log_ = nullptr;
  std::atomic<bool> closed_ = false;
  std::atomic<SteadyClock::time_point> last_passed_{};
};

}  // namespace tickwise::service
