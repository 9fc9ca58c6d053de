#include "runtimes/clock/outside_parties.h"

#include <arpa/inet.h>
#include <sys/syscall.h>
#include <sys/xattr.h>

#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tickwise::shared_clock {
namespace {

constexpr char kTerminal[] = "the terminal";

std::string NameOfStream(bool is_input) {
  return is_input ? "the standard input" : "the reader of the output";
}

std::string NameOfProcess(pid_t pid) { return absl::StrCat("the process `", CommandOf(pid), "`"); }

std::string NameOfConnection(const sockaddr_in6& peer) {
  char host[INET6_ADDRSTRLEN] = "";
  const uint16_t port = ntohs(peer.sin6_port);
  if (peer.sin6_family == AF_INET6) {
    inet_ntop(AF_INET6, &peer.sin6_addr, host, sizeof(host));
    return absl::StrCat("a connection to [", host, "]:", port);
  }
  sockaddr_in v4;
  std::memcpy(&v4, &peer, sizeof(v4));
  inet_ntop(AF_INET, &v4.sin_addr, host, sizeof(host));
  return absl::StrCat("a connection to ", host, ":", port);
}

std::optional<std::string> PartyOfLink(const SharedClock& clock, const ProcessTree& tree,
                                       const Link& link) {
  switch (link.kind) {
    case Link::Kind::kUnset:
      return std::nullopt;
    case Link::Kind::kTerminal:
      return kTerminal;
    case Link::Kind::kOuterStream:
      return NameOfStream(link.fd == 0);
    case Link::Kind::kUnixSocket:
      if (link.peer_pid == 0) return "a Unix socket of another container";
      if (tree.EverHad(link.peer_pid)) return std::nullopt;
      // It may have been ours, and have ended before we saw it.
      if (!CpuTimeOf(link.peer_pid)) return std::nullopt;
      return absl::StrCat("a Unix socket of `", CommandOf(link.peer_pid), "`");
    case Link::Kind::kLocalPort:
      if (clock.own_ports[ntohs(link.peer.sin6_port)]) return std::nullopt;
      break;
    case Link::Kind::kRemote:
      break;
  }
  return NameOfConnection(link.peer);
}

// Node gives its children Unix sockets for their streams, and descriptor 3 for messages.
bool IsStreamFromParent(const std::string& path, uint64_t fd) {
  char protocol[32] = "";
  getxattr(path.c_str(), "system.sockprotoname", protocol, sizeof(protocol) - 1);
  return fd <= 3 && absl::StartsWith(protocol, "UNIX");
}

std::optional<std::string> PartyOfTransfer(const SharedClock& clock, const Sleeper& sleeper) {
  const uint64_t fd = sleeper.arguments[0];
  const std::string path = absl::StrCat("/proc/", sleeper.id.pid, "/fd/", fd);
  struct stat file;
  if (stat(path.c_str(), &file) != 0) return NameOfProcess(sleeper.id.pid);
  if (S_ISCHR(file.st_mode)) return kTerminal;
  if (clock.IsOuterStream(file)) {
    return NameOfStream(sleeper.call == SYS_read || sleeper.call == SYS_readv);
  }
  if (S_ISFIFO(file.st_mode) || IsStreamFromParent(path, fd)) return std::nullopt;
  return NameOfProcess(sleeper.id.pid);
}

// For a wait that is not on the clock. Nothing, if only another thread of the run can end it.
std::optional<std::string> PartyOfWait(const SharedClock& clock, const Sleeper& sleeper) {
  switch (sleeper.call) {
    case Sleeper::kStopped:
    case SYS_wait4:
    case SYS_waitid:
    case SYS_pause:
    case SYS_rt_sigsuspend:
      return std::nullopt;
    case SYS_futex:
      if (const bool timed = sleeper.arguments[3] != 0; !timed) return std::nullopt;
      break;
    case SYS_read:
    case SYS_readv:
    case SYS_write:
    case SYS_writev:
      return PartyOfTransfer(clock, sleeper);
    default:
      break;
  }
  return NameOfProcess(sleeper.id.pid);
}

// It only answers requests, though Go's runtime always has a timer set. tsx and Vite keep one.
bool IsEsbuildService(std::string_view party) {
  return absl::StartsWith(party, "the process `") && absl::StrContains(party, "esbuild") &&
         absl::StrContains(party, " --service=");
}

}  // namespace

OutsideParties FindOutsideParties(SharedClock& clock, const ProcessTree& tree,
                                  const Survey& survey) {
  OutsideParties parties;
  std::set<pid_t> nodes;
  std::set<pid_t> waiting_on_clock;
  for (const Thread& thread : clock.threads.entries()) {
    if (thread.owner == 0) continue;
    nodes.insert(thread.pid);
    if (thread.deadline.load() != Thread::kNotWaiting) waiting_on_clock.insert(thread.owner);
    parties.debugger |= thread.debuggable;
  }

  std::set<pid_t> services;
  for (const Sleeper& sleeper : survey.sleepers) {
    if (waiting_on_clock.contains(sleeper.id.thread)) continue;
    if (sleeper.call == Sleeper::kHidden && nodes.contains(sleeper.id.pid)) continue;
    const bool naps = sleeper.call == SYS_nanosleep || sleeper.call == SYS_clock_nanosleep;
    if (!services.contains(sleeper.id.pid) && !(naps && nodes.contains(sleeper.id.pid))) {
      std::optional<std::string> party = PartyOfWait(clock, sleeper);
      if (!party) continue;
      if (nodes.contains(sleeper.id.pid) && *party == NameOfProcess(sleeper.id.pid)) {
        party = absl::StrCat("a blocking call, such as a name lookup, in `",
                             CommandOf(sleeper.id.pid), "`");
      }
      if (!IsEsbuildService(*party)) {
        parties.names.push_back(*std::move(party));
        continue;
      }
      services.insert(sleeper.id.pid);
    }
    // A Node's real sleeps are part of its work (library/sleeps.cc), and Go's monitor naps for as
    // long as a goroutine may be waiting for a thread.
    parties.about_to_run |= naps;
  }

  for (Link& link : clock.links.entries()) {
    if (link.owner == 0) continue;
    if (nodes.contains(link.owner)) {
      if (auto party = PartyOfLink(clock, tree, link)) parties.names.push_back(*std::move(party));
    } else if (!CpuTimeOf(link.owner) || StateOf(link.owner, link.owner) == 'Z') {
      link.kind = Link::Kind::kUnset;
      link.owner = 0;
    }
  }
  return parties;
}

}  // namespace tickwise::shared_clock
