#include "clients/cpp/private_server.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "base/spawn.h"
#include "base/status_macros.h"

namespace tickwise {

absl::StatusOr<std::shared_ptr<PrivateServer>> PrivateServer::Start() {
  // Not under TMPDIR, which can be longer than the path of a socket may be.
  std::string folder = "/tmp/tickwise-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return absl::ErrnoToStatus(errno, "cannot make " + folder);
  auto server = std::make_shared<PrivateServer>();
  server->folder_ = folder;
  absl::Status status = server->Spawn();
  if (status.ok()) status = server->AwaitListening();
  RETURN_IF_ERROR(status);
  return server;
}

absl::Status PrivateServer::Spawn() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot start a server");
  }
  line_ = ends[0];
  const absl::StatusOr<pid_t> pid =
      base::Spawn({.arguments = {"tickwise", "serve", "--private", "--listen", address(),
                                 "--grace-ms", "0", "--until-stdin-closes"},
                   .redirections = {{STDIN_FILENO, ends[1]}, {STDERR_FILENO, ends[1]}}},
                  "give an address, or put tickwise on PATH");
  close(ends[1]);
  pid_ = pid.value_or(0);
  return pid.status();
}

absl::Status PrivateServer::AwaitListening() const {
  std::string said;
  while (!absl::StrContains(said, "Listening on ")) {
    std::array<char, 256> buffer{};
    const ssize_t size = TEMP_FAILURE_RETRY(read(line_, buffer.data(), buffer.size()));
    if (size <= 0) return absl::UnavailableError("tickwise serve did not start: " + said);
    said.append(buffer.data(), size);
  }
  // A log that nobody reads would fill up, and block the server.
  shutdown(line_, SHUT_RD);
  return absl::OkStatus();
}

PrivateServer::~PrivateServer() {
  if (line_ >= 0) {
    shutdown(line_, SHUT_RDWR);
    close(line_);
  }
  if (pid_ != 0) TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

}  // namespace tickwise
