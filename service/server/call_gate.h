// What every gRPC handler does before and after its work: it identifies the caller and checks the
// request's size, and at the end counts the call and converts its status. Thread-safe.
#pragma once

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "google/protobuf/message_lite.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/status.h"
#include "service/limits.h"
#include "service/loops/caller.h"
#include "service/loops/executor.h"
#include "service/server/metrics.h"
#include "service/server/tokens.h"

namespace tickwise::service {

struct CallGate {
  // Fails with UNAUTHENTICATED.
  absl::StatusOr<Caller> Identify(const grpc::ServerContextBase& context) const;
  absl::Status CheckSize(const google::protobuf::MessageLite& request) const;
  // Counts the call, and gives its status with an ErrorInfo.
  grpc::Status FinishCall(std::string_view method, SteadyClock::time_point began,
                          const absl::Status& status) const;

  const Limits& limits;
  // If present, each call needs one.
  std::optional<Tokens> tokens;
  // TLS has verified each client's certificate.
  bool mutual_tls = false;
  // May be null.
  Metrics* metrics = nullptr;
};

}  // namespace tickwise::service
