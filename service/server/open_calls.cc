#include "service/server/open_calls.h"

#include <utility>
#include <vector>

#include "grpc/grpc.h"

namespace tickwise::service {

std::shared_ptr<OpenCall> OpenCalls::Enter(grpc::ServerContextBase& context) {
  auto call = std::make_shared<OpenCall>(*this, context);
  const absl::MutexLock lock(mutex_);
  calls_.insert(call.get());
  return call;
}

void OpenCalls::EndRefused(absl::FunctionRef<absl::Status(std::string_view)> judge) {
  std::vector<std::shared_ptr<OpenCall>> calls;
  {
    const absl::MutexLock lock(mutex_);
    for (OpenCall* call : calls_) {
      if (auto alive = call->weak_from_this().lock()) calls.push_back(std::move(alive));
    }
  }
  for (const std::shared_ptr<OpenCall>& call : calls) {
    if (const absl::Status status = judge(call->authorization_); !status.ok()) call->End(status);
  }
}

OpenCall::OpenCall(OpenCalls& all, grpc::ServerContextBase& context)
    : all_(all), call_(context.c_call()), authorization_(ClientHeader(context, "authorization")) {
  grpc_call_ref(call_);
}

OpenCall::~OpenCall() {
  grpc_call_unref(call_);
  const absl::MutexLock lock(all_.mutex_);
  all_.calls_.erase(this);
}

void OpenCall::End(const absl::Status& status) {
  {
    const absl::MutexLock lock(mutex_);
    if (!ended_.ok()) return;
    ended_ = status;
  }
  grpc_call_cancel_with_status(call_, static_cast<grpc_status_code>(status.code()),
                               std::string(status.message()).c_str(), nullptr);
}

absl::Status OpenCall::Outcome(const absl::Status& status) const {
  const absl::MutexLock lock(mutex_);
  return ended_.ok() ? status : ended_;
}

std::string_view ClientHeader(const grpc::ServerContextBase& context, const char* name) {
  const auto found = context.client_metadata().find(name);
  if (found == context.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

}  // namespace tickwise::service
