// An address to listen on: "HOST:PORT", "[IPV6]:PORT" or "unix:PATH". The server checks each before
// it hands it to gRPC, on the thread that starts the server.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace tickwise::service {

class ListenAddress {
 public:
  static absl::StatusOr<ListenAddress> Parse(std::string_view text);

  // Whether only this machine can reach it. A name other than localhost might be anything.
  bool IsLocal() const;
  // Says why it cannot be listened on, which gRPC does not. For a Unix socket, gRPC would even take
  // the path from a running server.
  absl::Status CheckFree() const;
  // The address with the port that was picked.
  std::string WithPort(int port) const;

  const std::string& text() const { return text_; }
  // Empty and 0 for a Unix socket.
  const std::string& host() const { return host_; }
  int port() const { return port_; }

 private:
  std::string text_;
  // Either of these; the host has no brackets.
  std::string path_;
  std::string host_;
  int port_ = 0;
};

}  // namespace tickwise::service
