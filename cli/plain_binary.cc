#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "base/version/version.h"
#include "cli/binary.h"
#include "cli/commands.h"
#include "clients/cpp/transport.h"
#include "service/direct/direct_orders.h"

namespace tickwise::cli {
namespace {

// A needless "yes" only costs time, since the other binary can do everything.
bool NeedsGrpc(std::span<char* const> arguments) {
  // The list of commands has `serve` in it.
  if (arguments.size() < 2 || arguments[1][0] == '-') return true;
  const std::string_view command = arguments[1];
  // `conform` tests hosted loops, and the transport with them.
  if (command == "serve" || command == "conform") return true;
  return std::getenv("TICKWISE_SERVER") != nullptr ||
         std::ranges::any_of(arguments,
                             [](std::string_view word) { return word.starts_with("--server"); });
}

absl::Status LacksGrpc() { return absl::InternalError("this call needs the binary with gRPC"); }

class DirectTransport final : public Transport {
 public:
  explicit DirectTransport(bool expects_script) : orders_(expects_script) {}

  absl::Status Unary(const Call& call, const Message& request, Message& response) override {
    return orders_.Call(call.method, request, [&response](const Message& answer) {
      response.CheckTypeAndMergeFrom(answer);
      return true;
    });
  }

  absl::Status Stream(const Call& call, const Message& request, Message& /*buffer*/,
                      Client::OnMessage<Message> on_message) override {
    return orders_.Call(call.method, request, on_message);
  }

  absl::Status Attach(const Call& /*call*/, const v1::AttachRequest& /*opening*/,
                      const Client::OnInvocation& /*on_invocation*/,
                      Client::OnMessage<v1::AttachResponse> /*on_message*/) override {
    return LacksGrpc();
  }

  void CancelCalls() override { orders_.CancelCalls(); }

 private:
  service::DirectOrders orders_;
};

}  // namespace

absl::Status HandOverIfGrpcIsNeeded(int argc, char** argv) {
  if (!NeedsGrpc({argv, static_cast<size_t>(argc)})) return absl::OkStatus();
  const std::string folder = base::FolderOfThisBinary();
  if (folder.empty()) return absl::FailedPreconditionError("cannot read /proc/self/exe");
  // Its place among Bazel's outputs, and then in an install.
  const std::string built = folder + "/grpc/tickwise";
  const std::string installed = folder + "/../lib/tickwise/tickwise";
  execv(built.c_str(), argv);
  execv(installed.c_str(), argv);
  return absl::ErrnoToStatus(
      errno,
      absl::StrCat("bin/tickwise and lib/tickwise must be moved together; cannot run ", installed));
}

absl::StatusOr<Connection> StartLocalService(bool expects_script) {
  return Connection{nullptr, Client(std::make_shared<DirectTransport>(expects_script))};
}

absl::StatusOr<Client> ConnectToServer(const ConnectionOptions& /*options*/) { return LacksGrpc(); }

std::unique_ptr<Command> MakeServeCommand() { return nullptr; }

}  // namespace tickwise::cli
