// The worker's side. Linking this in wraps the binary's main(), so that any binary that can start
// workers, a test included, can also be one.

#include "service/workers/worker_main.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>
#include <limits>
#include <new>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/log/check.h"
#include "absl/strings/numbers.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/orders/order_runner.h"
#include "service/workers/confinement.h"
#include "service/workers/message_socket.h"
#include "service/workers/protocol.h"

namespace tickwise::service {
namespace {

// What the running call has gathered, and whether a message is half written.
std::function<void()>* flush_gathered = nullptr;
std::atomic<bool> sending = false;

void SendGathered() {
  if (flush_gathered != nullptr && *flush_gathered && !sending) (*flush_gathered)();
}

// The time is up and the script is stuck in native code, where it never checks. Sending here is
// not async-signal-safe, but the process ends either way, and the server reports the same error.
void OnOutOfTime(int /*signal*/) {
  SendGathered();
  _exit(kWorkerOutOfTime);
}

// What failed is mostly a large block, so there may be room to send.
void OnOutOfMemory() {
  std::set_new_handler([] { _exit(kWorkerOutOfMemory); });
  SendGathered();
  _exit(kWorkerOutOfMemory);
}

// Whatever the server had open without close-on-exec.
void CloseInheritedDescriptors() {
  std::vector<int> inherited;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    inherited.push_back(std::stoi(entry.path().filename()));
  }
  for (const int descriptor : inherited) {
    if (descriptor > STDERR_FILENO) close(descriptor);
  }
}

absl::Status BecomeWorker(uint64_t memory_bytes) {
  prctl(PR_SET_NAME, kWorkerName.data());
  CloseInheritedDescriptors();
  std::set_new_handler(OnOutOfMemory);
  // The kernel repeats SIGXCPU each second, and the second one kills.
  struct sigaction action{};
  action.sa_handler = OnOutOfTime;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_NODEFER);
  sigaction(SIGXCPU, &action, nullptr);
  RETURN_IF_ERROR(DieWhenClosed(kWorkerLifeline));
  return Confine(kWorkerSocket, memory_bytes);
}

bool SendReply(MessageSocket& socket, const workers::Reply& reply) {
  sending = true;
  const bool sent = socket.Send(reply) == MessageSocket::Outcome::kDone;
  sending = false;
  return sent;
}

bool SendEnd(MessageSocket& socket, const absl::Status& status) {
  workers::Reply reply;
  *reply.mutable_end() = ToEnd(status);
  return SendReply(socket, reply);
}

template <typename Request>
Request Parsed(const std::string& bytes) {
  Request request;
  CHECK(request.ParseFromString(bytes));
  return request;
}

absl::Status Perform(const workers::Call& message, std::function<void()>& flush,
                     MessageSocket& socket) {
  OrderCall call{.deadline = absl::FromUnixMicros(message.deadline_unix_micros()), .flush = &flush};
  static_assert(std::is_trivially_copyable_v<Limits>);
  CHECK_EQ(message.limits().size(), sizeof(Limits));
  std::memcpy(static_cast<void*>(&call.limits), message.limits().data(), sizeof(Limits));
  const auto reply_with = [](const google::protobuf::MessageLite& response) {
    workers::Reply reply;
    reply.set_response(response.SerializeAsString());
    return reply;
  };
  // The last response goes out with the end, so that the server wakes once.
  const auto sink = [&](const auto& response) {
    const workers::Reply reply = reply_with(response);
    return response.has_result() ? socket.Queue(reply) : SendReply(socket, reply);
  };

  LocalOrderRunner runner;
  if (message.has_run()) return runner.Run(Parsed<v1::RunRequest>(message.run()), call, sink);
  if (message.has_explore()) {
    return runner.Explore(Parsed<v1::ExploreRequest>(message.explore()), call, sink);
  }
  const auto answer = [&](const auto& response) {
    if (response.ok()) socket.Queue(reply_with(*response));
    return response.status();
  };
  if (message.has_prove()) {
    return answer(runner.Prove(Parsed<v1::ProveRequest>(message.prove()), call));
  }
  return answer(runner.Check(Parsed<v1::CheckRequest>(message.check()), call));
}

}  // namespace

void WorkerMain(uint64_t memory_bytes) {
  MessageSocket socket(Descriptor(kWorkerSocket), std::numeric_limits<int32_t>::max());
  const absl::Status confined = BecomeWorker(memory_bytes);
  // Whether to go on without seccomp is the server's choice.
  if (!SendEnd(socket, confined) || !(confined.ok() || absl::IsUnimplemented(confined))) _exit(1);
  for (workers::Call call; socket.Receive(call) == MessageSocket::Outcome::kDone;) {
    std::function<void()> flush;
    flush_gathered = &flush;
    const absl::Status status = Perform(call, flush, socket);
    flush_gathered = nullptr;
    SendEnd(socket, status);
  }
  _exit(0);
}

}  // namespace tickwise::service

// The linker's --wrap dictates these names.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __real_main(int argc, char** argv);

extern "C" int __wrap_main(int argc, char** argv) {
  uint64_t memory_bytes = 0;
  if (argc == 2 && argv[0] == tickwise::service::kWorkerName &&
      absl::SimpleAtoi(argv[1], &memory_bytes)) {
    tickwise::service::WorkerMain(memory_bytes);
  }
  return __real_main(argc, argv);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
