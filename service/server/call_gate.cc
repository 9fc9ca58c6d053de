#include "service/server/call_gate.h"

#include <chrono>
#include <string>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "base/text.h"
#include "google/rpc/status.pb.h"
#include "grpcpp/security/auth_context.h"
#include "service/convert/errors.h"

namespace tickwise::service {
namespace {

// The status travels twice in metadata, once escaped, and peers drop metadata above 8 KB.
constexpr size_t kMaxStatusBytes = 1500;

std::string_view View(const grpc::string_ref& text) { return {text.data(), text.size()}; }

std::string_view Header(const grpc::ServerContextBase& context, const char* name) {
  const auto found = context.client_metadata().find(name);
  return found == context.client_metadata().end() ? "" : View(found->second);
}

// The subject and the alternative names together, since a certificate may have either.
std::string CertificateIdentity(const grpc::AuthContext& peer) {
  std::string identity;
  for (const char* property : {"x509_subject", "x509_subject_alternative_name"}) {
    for (const grpc::string_ref& value : peer.FindPropertyValues(property)) {
      absl::StrAppend(&identity, property, "=", View(value), "\n");
    }
  }
  return identity;
}

}  // namespace

absl::StatusOr<Caller> CallGate::Identify(const grpc::ServerContextBase& context) const {
  Caller caller{.identity = "",
                .routing_key = std::string(Header(context, "tickwise-routing-key"))};
  if (tokens) {
    const std::string_view authorization = Header(context, "authorization");
    std::optional<std::string> identity = tokens->Identify(authorization);
    if (!identity) {
      const char* problem = authorization.empty() ? "this server needs a bearer token"
                                                  : "the bearer token is not valid";
      LOG_EVERY_N_SEC(WARNING, 1) << "Refused a call from " << context.peer() << ": " << problem;
      return absl::UnauthenticatedError(problem);
    }
    caller.identity = *std::move(identity);
  } else if (mutual_tls) {
    if (const auto peer = context.auth_context()) caller.identity = CertificateIdentity(*peer);
  }
  return caller;
}

absl::Status CallGate::CheckSize(const google::protobuf::MessageLite& request) const {
  const size_t bytes = request.ByteSizeLong();
  if (bytes <= limits.max_request_bytes) return absl::OkStatus();
  return OverLimit("max-request-bytes", limits.max_request_bytes,
                   absl::StrCat("the request has ", bytes, " bytes"));
}

grpc::Status CallGate::FinishCall(std::string_view method, SteadyClock::time_point began,
                                  const absl::Status& status) const {
  if (metrics != nullptr) {
    metrics->CountCall(method, status.code(),
                       std::chrono::duration<double>(SteadyClock::now() - began).count());
  }
  if (status.ok()) return grpc::Status::OK;
  if (absl::IsInternal(status)) LOG(ERROR) << method << " failed: " << status.message();

  google::rpc::ErrorInfo info;
  info.set_domain("tickwise");
  info.set_reason(absl::StatusCodeToString(status.code()));
  status.ForEachPayload([&info](std::string_view key, const absl::Cord& value) {
    (*info.mutable_metadata())[key] = base::ToUtf8(std::string(value));
  });
  google::rpc::Status details;
  details.set_code(status.raw_code());
  details.set_message(base::ToUtf8(status.message(), kMaxStatusBytes));
  details.add_details()->PackFrom(info);
  return {static_cast<grpc::StatusCode>(status.code()), details.message(),
          details.SerializeAsString()};
}

}  // namespace tickwise::service
