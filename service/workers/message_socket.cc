#include "service/workers/message_socket.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <string_view>

namespace tickwise::service {
namespace {

using Length = uint32_t;

constexpr int kForever = -1;

bool Always() { return true; }

bool CanRetry() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

MessageSocket::Outcome MessageSocket::Send(const google::protobuf::MessageLite& message,
                                           KeepWaiting keep_waiting) {
  return Send(message, keep_waiting, /*asks=*/true);
}

MessageSocket::Outcome MessageSocket::Send(const google::protobuf::MessageLite& message) {
  return Send(message, Always, /*asks=*/false);
}

MessageSocket::Outcome MessageSocket::Receive(google::protobuf::MessageLite& message,
                                              KeepWaiting keep_waiting) {
  return Receive(message, keep_waiting, /*asks=*/true);
}

MessageSocket::Outcome MessageSocket::Receive(google::protobuf::MessageLite& message) {
  return Receive(message, Always, /*asks=*/false);
}

void MessageSocket::AskEvery(absl::Duration interval) {
  ask_interval_ms_ = static_cast<int>(std::max<int64_t>(absl::ToInt64Milliseconds(interval), 1));
}

bool MessageSocket::IsOpenAndIdle() const { return unread_.empty() && !Await(POLLIN, 0); }

bool MessageSocket::Queue(const google::protobuf::MessageLite& message) {
  const auto length = static_cast<Length>(message.ByteSizeLong());
  unsent_.append(reinterpret_cast<const char*>(&length), sizeof(length));
  return message.AppendToString(&unsent_);
}

MessageSocket::Outcome MessageSocket::Send(const google::protobuf::MessageLite& message,
                                           KeepWaiting keep_waiting, bool asks) {
  if (!Queue(message)) return Outcome::kMalformed;
  const std::string frames = std::exchange(unsent_, {});
  for (std::string_view rest = frames; !rest.empty();) {
    if (!keep_waiting()) return Outcome::kGaveUp;
    const ssize_t sent = send(socket_.get(), rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      rest.remove_prefix(sent);
    } else if (CanRetry()) {
      Await(POLLOUT, asks ? ask_interval_ms_ : kForever);
    } else {
      return Outcome::kClosed;
    }
  }
  return Outcome::kDone;
}

MessageSocket::Outcome MessageSocket::Receive(google::protobuf::MessageLite& message,
                                              KeepWaiting keep_waiting, bool asks) {
  while (keep_waiting()) {
    if (Length length = 0; unread_.size() >= sizeof(length)) {
      std::memcpy(&length, unread_.data(), sizeof(length));
      if (length > max_received_bytes_) return Outcome::kMalformed;
      if (unread_.size() - sizeof(length) >= length) {
        const bool parsed =
            message.ParseFromString(std::string_view(unread_).substr(sizeof(length), length));
        unread_.erase(0, sizeof(length) + length);
        return parsed ? Outcome::kDone : Outcome::kMalformed;
      }
    }
    if (!Await(POLLIN, asks ? ask_interval_ms_ : kForever)) continue;
    std::array<char, 64 << 10> chunk;
    const ssize_t received = recv(socket_.get(), chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (received > 0) {
      unread_.append(chunk.data(), received);
    } else if (received == 0 || !CanRetry()) {
      return Outcome::kClosed;
    }
  }
  return Outcome::kGaveUp;
}

bool MessageSocket::Await(int16_t event, int wait_ms) const {
  pollfd watch{.fd = socket_.get(), .events = event};
  return poll(&watch, 1, wait_ms) > 0;
}

}  // namespace tickwise::service
