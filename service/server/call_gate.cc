#include "service/server/call_gate.h"

#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/security/auth_context.h"
#include "service/convert/errors.h"
#include "service/server/admission.h"
#include "service/server/wire_status.h"
#include "tickwise/v1/loop_service.pb.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::service {
namespace {

// The subject and the alternative names together, since a certificate may have either.
std::string CertificateIdentity(const grpc::AuthContext& peer) {
  std::string identity;
  // A subject comes with its semicolons escaped.
  for (const grpc::string_ref& subject : peer.FindPropertyValues("x509_subject")) {
    identity.append(subject.data(), subject.size());
  }
  for (const grpc::string_ref& name : peer.FindPropertyValues("x509_subject_alternative_name")) {
    absl::StrAppend(
        &identity, ";",
        absl::StrReplaceAll({name.data(), name.size()}, {{"\\", "\\\\"}, {";", "\\;"}}));
  }
  return identity;
}

absl::StatusOr<std::string> TokenIdentity(const Tokens& tokens, std::string_view authorization) {
  if (std::optional<std::string> identity = tokens.Identify(authorization)) {
    return *std::move(identity);
  }
  return absl::UnauthenticatedError(authorization.empty() ? "this server needs a bearer token"
                                                          : "the bearer token is not valid");
}

// A client chooses the path, so only a method of ours is named.
std::string_view MethodAt(std::string_view path) {
  for (const auto* request : {v1::RunRequest::descriptor(), v1::CreateLoopRequest::descriptor()}) {
    const google::protobuf::ServiceDescriptor& service = *request->file()->service(0);
    std::string_view name = path;
    if (!absl::ConsumePrefix(&name, absl::StrCat("/", service.full_name(), "/"))) continue;
    if (const auto* method = service.FindMethodByName(name)) return method->name();
  }
  return "unknown";
}

}  // namespace

void CallGate::SetSecrets(Secrets secrets) {
  const std::shared_ptr<const Secrets> earlier = secrets_.Get();
  const auto current = std::make_shared<const Secrets>(std::move(secrets));
  secrets_.Set(current);
  if (earlier == nullptr) return;
  open_.EndRefused([&](std::string_view authorization) {
    if (!current->tokens || current->tokens->Identify(authorization)) return absl::OkStatus();
    return absl::UnauthenticatedError("the bearer token was withdrawn");
  });
}

void CallGate::ReportTo(Metrics* metrics, AccessLog* log) {
  metrics_ = metrics;
  log_ = log;
}

absl::Status CallGate::Screen(std::string_view path) {
  if (!closed_) {
    last_passed_ = SteadyClock::now();
    return absl::OkStatus();
  }
  if (!path.starts_with("/grpc.")) {
    Report({.method = MethodAt(path), .refusal = ShuttingDown()}, absl::StatusCode::kUnavailable);
  }
  return ShuttingDown();
}

CallRecord CallGate::Begin(std::string_view method, const grpc::ServerContextBase& context) const {
  CallRecord call{.method = method, .peer = log_ == nullptr ? "" : context.peer()};
  const std::shared_ptr<const Secrets> current = secrets();
  if (closed_) {
    call.refusal = ShuttingDown();
  } else if (current->tokens) {
    absl::StatusOr<std::string> identity =
        TokenIdentity(*current->tokens, ClientHeader(context, "authorization"));
    call.refusal = identity.status();
    LOG_IF_EVERY_N_SEC(WARNING, !identity.ok(), 1)
        << "Refused a call of " << method << " from " << context.peer() << ": "
        << call.refusal.message();
    call.caller.identity = std::move(identity).value_or("");
  } else if (current->tls && !current->tls->client_authorities.empty()) {
    if (const auto peer = context.auth_context()) call.caller.identity = CertificateIdentity(*peer);
  }
  if (call.refusal.ok()) call.caller.routing_key = ClientHeader(context, "tickwise-routing-key");
  return call;
}

absl::Status CallGate::CheckSize(const google::protobuf::MessageLite& request) const {
  const size_t bytes = request.ByteSizeLong();
  if (bytes <= limits_.max_request_bytes) return absl::OkStatus();
  return OverLimit("max-request-bytes", limits_.max_request_bytes,
                   absl::StrCat("the request has ", bytes, " bytes"));
}

grpc::Status CallGate::Finish(const CallRecord& call, absl::Status status) const {
  // Such as a call on a loop that the shutdown has just ended.
  if (closed_ && !status.ok()) status = ShuttingDown();
  Report(call, status.code());
  if (absl::IsInternal(status)) LOG(ERROR) << call.method << " failed: " << status.message();
  return ToWireStatus(status);
}

void CallGate::Close() {
  closed_ = true;
  open_.EndRefused([](std::string_view /*authorization*/) { return ShuttingDown(); });
}

void CallGate::Report(const CallRecord& call, absl::StatusCode code) const {
  const double seconds = std::chrono::duration<double>(SteadyClock::now() - call.began).count();
  if (metrics_ != nullptr) metrics_->CountCall(call, code, seconds);
  if (log_ != nullptr) log_->Add(call, code, seconds);
}

}  // namespace tickwise::service
