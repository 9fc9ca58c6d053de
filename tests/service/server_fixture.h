// What the service's tests share: a fixture with a server on loopback and a client, requests from
// their text format, and matchers for statuses. The test's own thread sets the fixture up.
#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/log/check.h"
#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "clients/cpp/client.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "service/server.h"

namespace tickwise::service {

// Becomes whichever message is wanted, from its text format.
struct Text {
  std::string text;

  template <std::derived_from<google::protobuf::Message> Message>
  operator Message() const {  // NOLINT(google-explicit-constructor)
    Message message;
    CHECK(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
    return message;
  }
};

inline const absl::Status& StatusOf(const absl::Status& status) { return status; }
template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(Succeeds, "succeeds") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

MATCHER_P2(FailsWith, code, text, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).code() == code && StatusOf(arg).message().find(text) != std::string::npos;
}

// The standard output of a response's events.
template <typename Response>
std::vector<std::string> LinesOf(const Response& response) {
  std::vector<std::string> lines;
  for (const v1::Event& event : response.events()) {
    lines.insert(lines.end(), event.lines().begin(), event.lines().end());
  }
  return lines;
}

// For what another thread will soon bring about. Gives up only after far too long.
template <typename Condition>
bool Eventually(Condition condition) {
  const absl::Time give_up = absl::Now() + absl::Seconds(60);
  while (!condition()) {
    if (absl::Now() > give_up) return false;
    absl::SleepFor(absl::Milliseconds(2));
  }
  return true;
}

// A server on loopback, a client, and one loop at a time.
class ServerTest : public testing::Test {
 protected:
  void SetUp() override { Restart({}); }

  void Restart(ServerOptions options) {
    if (options.listen.empty()) options.listen = {"127.0.0.1:0"};
    server_.reset();
    server_ = Server::Start(std::move(options)).value();
    client_ = Client::Connect({.address = server_->addresses()[0]}).value();
  }

  Server& server() { return *server_; }
  const Client& client() const { return *client_; }

  void Create(std::string_view request = "") {
    loop_id_ = client().CreateLoop(Text{std::string(request)}).value().id();
  }
  const std::string& loop_id() const { return loop_id_; }
  // A request for the loop.
  Text OnLoop(std::string_view fields = "") const {
    return {"loop_id: '" + loop_id_ + "' " + std::string(fields)};
  }
  v1::AdvanceResponse Advance(std::string_view goal = "") const {
    return client().Advance(OnLoop("goal {" + std::string(goal) + "}")).value();
  }

 private:
  std::unique_ptr<Server> server_;
  std::optional<Client> client_;
  std::string loop_id_;
};

}  // namespace tickwise::service
