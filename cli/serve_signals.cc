#include "cli/serve_signals.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdlib>

#include "absl/log/check.h"
#include "absl/log/log.h"

namespace tickwise::cli {

ServeSignals::ServeSignals() {
  sigemptyset(&stopping_);
  sigaddset(&stopping_, SIGINT);
  sigaddset(&stopping_, SIGTERM);
  sigset_t all = stopping_;
  sigaddset(&all, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  signals_ = signalfd(-1, &all, SFD_CLOEXEC);
  PCHECK(signals_ >= 0);
}

ServeSignals::~ServeSignals() { close(signals_); }

ServeSignals::Request ServeSignals::Await(bool stop_at_end_of_input) const {
  std::array<pollfd, 2> sources = {{{signals_, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}};
  for (bool stop = false; !stop;) {
    if (poll(sources.data(), stop_at_end_of_input ? 2 : 1, -1) < 0) continue;
    signalfd_siginfo received{};
    const bool signalled = sources[0].revents != 0;
    stop = read(signalled ? signals_ : STDIN_FILENO, &received, sizeof(received)) <= 0 || signalled;
    if (signalled && received.ssi_signo == SIGHUP) return Request::kReload;
  }
  pthread_sigmask(SIG_UNBLOCK, &stopping_, nullptr);
  return Request::kStop;
}

void NotifyServiceManager(std::string_view state) {
  const char* variable = std::getenv("NOTIFY_SOCKET");
  const std::string_view path = variable == nullptr ? "" : variable;
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  if (path.empty() || path.size() > sizeof(address.sun_path)) return;
  path.copy(address.sun_path, path.size());
  // An abstract address.
  if (path.front() == '@') address.sun_path[0] = '\0';
  const int manager = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const ssize_t sent = sendto(manager, state.data(), state.size(), MSG_DONTWAIT,
                              reinterpret_cast<const sockaddr*>(&address),
                              offsetof(sockaddr_un, sun_path) + path.size());
  PLOG_IF(WARNING, sent < 0) << "Cannot notify the service manager";
  close(manager);
}

}  // namespace tickwise::cli
