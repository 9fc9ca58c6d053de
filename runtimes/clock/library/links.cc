#include "runtimes/clock/library/links.h"

#include <netinet/tcp.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runtimes/clock/library/membership.h"
#include "runtimes/preload/host.h"

namespace tickwise::shared_clock {
namespace {

union Address {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;

  bool IsInternet() const { return any.sa_family == AF_INET || any.sa_family == AF_INET6; }
  socklen_t size() const { return any.sa_family == AF_INET ? sizeof(v4) : sizeof(v6); }
  uint16_t port() const { return ntohs(v4.sin_port); }

  // An IPv4 host as IPv6 writes it.
  in6_addr Host() const {
    if (any.sa_family == AF_INET6) return v6.sin6_addr;
    in6_addr host{};
    host.s6_addr16[5] = 0xffff;
    host.s6_addr32[3] = v4.sin_addr.s_addr;
    return host;
  }
};

Address OwnAddress(int fd) {
  Address own{};
  socklen_t size = sizeof(own);
  getsockname(fd, &own.any, &size);
  return own;
}

bool IsThisMachine(const Address& peer, const Address& own) {
  const in6_addr host = peer.Host();
  const in6_addr own_host = own.Host();
  return IN6_IS_ADDR_LOOPBACK(&host) || IN6_ARE_ADDR_EQUAL(&host, &own_host) ||
         (IN6_IS_ADDR_V4MAPPED(&host) && host.s6_addr[12] == IN_LOOPBACKNET);
}

void AddLink(int fd, Link::Kind kind, pid_t peer_pid = 0, const Address& peer = {}) {
  const pid_t self = getpid();
  for (const Link& link : Clock().links.entries()) {
    if (link.owner == self && link.kind == kind && link.fd == fd &&
        link.peer.sin6_port == peer.v6.sin6_port) {
      return;
    }
  }
  Link* const link = Clock().links.Claim(self);
  // So many links are open that one of them keeps time at real speed.
  if (link == nullptr) return;
  link->fd = fd;
  link->peer_pid = peer_pid;
  std::memcpy(&link->peer, &peer, sizeof(link->peer));
  link->kind = kind;
}

void NotePeer(int fd, const Address& peer, const Address& own) {
  if (!IsThisMachine(peer, own)) {
    AddLink(fd, Link::Kind::kRemote, 0, peer);
  } else if (!Clock().own_ports[peer.port()]) {
    AddLink(fd, Link::Kind::kLocalPort, 0, peer);
  }
}

void NoteSocket(int fd) {
  const Address own = OwnAddress(fd);
  if (own.any.sa_family == AF_UNIX) {
    ucred peer{};
    socklen_t size = sizeof(peer);
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
    if (peer.pid != getpid()) AddLink(fd, Link::Kind::kUnixSocket, peer.pid);
  }
  if (!own.IsInternet()) return;
  Clock().uses_network = true;
  Clock().own_ports[own.port()] = true;
  // Unlike getpeername, this answers while the socket is still connecting.
  Address peer{};
  socklen_t size = own.size();
  if (getsockopt(fd, SOL_SOCKET, SO_PEERNAME, &peer, &size) != 0) return;
  NotePeer(fd, peer, own);
  // Otherwise the kernel holds a small write until a real timer acknowledges the one before, and
  // the clock would jump meanwhile.
  const int on = 1;
  if (IsThisMachine(peer, own)) setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
}

// A socket may be closed before any loop has watched it.
int NoteOwnPort(int fd, int result) {
  if (!OnClock()) return result;
  const int error = errno;
  if (const Address own = OwnAddress(fd); own.IsInternet()) Clock().own_ports[own.port()] = true;
  errno = error;
  return result;
}

}  // namespace

void NoteWatched(int fd) {
  struct stat file;
  if (fstat(fd, &file) != 0) return;
  if (S_ISCHR(file.st_mode)) {
    AddLink(fd, Link::Kind::kTerminal);
  } else if (Clock().IsOuterStream(file)) {
    AddLink(fd, Link::Kind::kOuterStream);
  } else if (S_ISSOCK(file.st_mode)) {
    NoteSocket(fd);
  }
}

void ForgetLink(int fd) {
  const pid_t self = getpid();
  for (Link& link : Clock().links.entries()) {
    if (link.owner != self || link.kind == Link::Kind::kUnset || link.fd != fd) continue;
    link.kind = Link::Kind::kUnset;
    link.owner = 0;
  }
}

void NoteMessage(int fd, const msghdr& message) {
  if (!OnClock() || message.msg_name == nullptr) return;
  Address peer{};
  std::memcpy(&peer, message.msg_name, std::min<size_t>(message.msg_namelen, sizeof(peer)));
  if (peer.IsInternet()) NotePeer(fd, peer, OwnAddress(fd));
}

extern "C" {

int bind(int fd, const sockaddr* address, socklen_t size) noexcept {
  return NoteOwnPort(fd, TICKWISE_REAL(bind)(fd, address, size));
}

int connect(int fd, const sockaddr* address, socklen_t size) {
  return NoteOwnPort(fd, TICKWISE_REAL(connect)(fd, address, size));
}

ssize_t sendmsg(int fd, const msghdr* message, int flags) {
  NoteMessage(fd, *message);
  return TICKWISE_REAL(sendmsg)(fd, message, flags);
}

int sendmmsg(int fd, mmsghdr* messages, unsigned count, int flags) {
  for (const mmsghdr& message : std::span(messages, count)) NoteMessage(fd, message.msg_hdr);
  return TICKWISE_REAL(sendmmsg)(fd, messages, count, flags);
}

}  // extern "C"

}  // namespace tickwise::shared_clock
