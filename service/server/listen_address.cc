#include "service/server/listen_address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <system_error>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace tickwise::service {
namespace {

// These two give an errno, or 0.

int TryBind(const addrinfo& address) {
  const int probe = socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) return errno;
  const int on = 1;
  setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  const int error = bind(probe, address.ai_addr, address.ai_addrlen) == 0 ? 0 : errno;
  close(probe);
  return error;
}

int TryUnixSocket(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  if (path.size() >= sizeof(address.sun_path)) return ENAMETOOLONG;
  path.copy(address.sun_path, path.size());
  const auto* generic = reinterpret_cast<const sockaddr*>(&address);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) return errno;
  int error = 0;
  if (std::error_code ignored; std::filesystem::is_socket(path, ignored)) {
    // A socket that nobody answers is left over from a server that was killed.
    if (connect(probe, generic, sizeof(address)) == 0) error = EADDRINUSE;
  } else if (bind(probe, generic, sizeof(address)) == 0) {
    unlink(path.c_str());
  } else {
    error = errno == EADDRINUSE ? EEXIST : errno;
  }
  close(probe);
  return error;
}

}  // namespace

absl::StatusOr<ListenAddress> ListenAddress::Parse(std::string_view text) {
  ListenAddress address;
  address.text_ = text;
  if (std::string_view rest = text; absl::ConsumePrefix(&rest, "unix:")) {
    address.path_ = absl::StripPrefix(rest, "//");
    if (!address.path_.empty()) return address;
  } else if (const size_t colon = text.rfind(':'); colon != std::string_view::npos) {
    address.host_ = absl::StripSuffix(absl::StripPrefix(text.substr(0, colon), "["), "]");
    uint32_t port = 0;
    if (!address.host_.empty() && absl::SimpleAtoi(text.substr(colon + 1), &port) &&
        port <= std::numeric_limits<uint16_t>::max()) {
      address.port_ = static_cast<int>(port);
      return address;
    }
  }
  return absl::InvalidArgumentError(
      absl::StrCat("cannot listen on \"", text, "\": expected HOST:PORT or unix:PATH"));
}

bool ListenAddress::IsLocal() const {
  if (!path_.empty() || host_ == "localhost") return true;
  if (in_addr v4{}; inet_pton(AF_INET, host_.c_str(), &v4) == 1) {
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  in6_addr v6{};
  return inet_pton(AF_INET6, host_.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6);
}

absl::Status ListenAddress::CheckFree() const {
  const auto refuse = [this](std::string_view why) {
    return absl::FailedPreconditionError(absl::StrCat("cannot listen on ", text_, ": ", why));
  };
  int error = 0;
  if (path_.empty()) {
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    if (const int failure =
            getaddrinfo(host_.c_str(), absl::StrCat(port_).c_str(), &hints, &found)) {
      return refuse(gai_strerror(failure));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
    // One of a name's addresses is enough, unless somebody else has another.
    bool any_free = false;
    for (const addrinfo* one = found; one != nullptr && error != EADDRINUSE; one = one->ai_next) {
      error = TryBind(*one);
      any_free = any_free || error == 0;
    }
    if (any_free && error != EADDRINUSE) error = 0;
  } else {
    error = TryUnixSocket(path_);
  }
  if (error == EADDRINUSE) return refuse("the address is already in use");
  return error == 0 ? absl::OkStatus() : refuse(std::generic_category().message(error));
}

std::string ListenAddress::WithPort(int port) const {
  if (!path_.empty()) return text_;
  return absl::StrCat(text_.substr(0, text_.rfind(':') + 1), port);
}

}  // namespace tickwise::service
