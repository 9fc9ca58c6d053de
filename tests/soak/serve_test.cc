// `tickwise serve` as a process, seen from outside.

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "tests/service/server_fixture.h"
#include "tests/soak/child_process.h"

namespace tickwise::tests {
namespace {

using service::FailsWith;
using service::Succeeds;
using ::testing::HasSubstr;
using ::testing::Not;

class ServeTest : public testing::Test {
 protected:
  void Serve(std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"cli/tickwise", "serve", "--listen", "127.0.0.1:0"});
    server_.emplace(flags);
    address_ = server_->AwaitLine("Listening on ").value();
  }

  ChildProcess& server() { return *server_; }
  const std::string& address() const { return address_; }
  Client Connect(const std::string& token = "") const {
    return Client::Connect({.address = address_, .token = token}).value();
  }

  std::string Grpcurl(const std::string& method, const std::string& request = "{}") const {
    ChildProcess grpcurl({kGrpcurl, "-plaintext", "-d", request, address_, method});
    grpcurl.Wait();
    return grpcurl.output();
  }

  // Starts a script that never ends, and calls `then` once it is running.
  template <typename Then>
  absl::Status WhileAScriptSpins(Then then) {
    const service::Text spin{"time_limit_ms: 60000 script { source: 'console.log(1); for (;;);' }"};
    return Connect().Run(spin, [&](const v1::RunResponse&) { return then(); });
  }

  static constexpr const char* kGrpcurl = "external/env/bin/grpcurl";

 private:
  std::optional<ChildProcess> server_;
  std::string address_;
};

TEST_F(ServeTest, TheWalkInTheDocsWorksAsPasted) {
  Serve();
  ChildProcess walk({"/bin/sh", "-c", R"(
    block() { sed -n "/^\`\`\`$1/,/^\`\`\`\$/p" docs/api.md | sed '1d; /^```/,$d'; }
    PATH=external/env/bin:$PATH
    block text > "$TEST_TMPDIR/expected"
    block sh | sed "s/127.0.0.1:50051/$0/" | sh | grep '"label"' | diff "$TEST_TMPDIR/expected" - &&
      test -s "$TEST_TMPDIR/expected")",
                     address()});

  EXPECT_EQ(walk.Wait(), 0) << walk.output();
}

TEST_F(ServeTest, GrpcurlCanCheckHealthAndReadErrors) {
  Serve();

  EXPECT_THAT(Grpcurl("grpc.health.v1.Health/Check", R"({"service": "tickwise.v1.LoopService"})"),
              HasSubstr("\"SERVING\""));
  EXPECT_THAT(Grpcurl("tickwise.v1.LoopService/CreateLoop", R"({"profile": "node9"})"),
              HasSubstr(R"("field": "profile")"));
}

TEST_F(ServeTest, SigtermReportsNotServingDrainsAndLeavesNoWorker) {
  Serve({"--grace-ms", "60000"});
  std::vector<pid_t> workers;

  const absl::Status status = WhileAScriptSpins([&] {
    workers = server().Children();
    server().Signal(SIGTERM);
    EXPECT_TRUE(service::Eventually([this] {
      return Grpcurl("grpc.health.v1.Health/Check").find("NOT_SERVING") != std::string::npos;
    }));
    EXPECT_THAT(Connect().CreateLoop({}),
                FailsWith(absl::StatusCode::kUnavailable, "shutting down"));
    return false;
  });

  EXPECT_THAT(status, FailsWith(absl::StatusCode::kCancelled, "the caller"));
  EXPECT_EQ(server().Wait(), 0);
  ASSERT_FALSE(workers.empty());
  for (const pid_t worker : workers) EXPECT_FALSE(IsRunning(worker));
}

TEST_F(ServeTest, SigkillLeavesNoWorker) {
  Serve();
  std::vector<pid_t> workers;

  const absl::Status status = WhileAScriptSpins([&] {
    workers = server().Children();
    server().Signal(SIGKILL);
    return true;
  });

  EXPECT_THAT(status, FailsWith(absl::StatusCode::kUnavailable, address()));
  ASSERT_FALSE(workers.empty());
  for (const pid_t worker : workers)
    EXPECT_TRUE(service::Eventually([&] { return !IsRunning(worker); }));
}

TEST_F(ServeTest, AClientWithoutAnAddressHasAServerOfItsOwn) {
  const std::string path = std::getenv("PATH");
  setenv("PATH", "cli", /*replace=*/1);
  const Client first = Client::Connect({}).value();
  const std::string id = first.CreateLoop({}).value().id();

  EXPECT_THAT(Client::Connect({})->GetLoop(id), FailsWith(absl::StatusCode::kNotFound, ""));
  EXPECT_THAT(first.GetLoop(id), Succeeds());
  setenv("PATH", "nowhere", /*replace=*/1);
  EXPECT_THAT(Client::Connect({}), FailsWith(absl::StatusCode::kNotFound, "on PATH"));
  setenv("PATH", path.c_str(), /*replace=*/1);
}

TEST_F(ServeTest, MetricsCountCallsAndNoTokenIsShown) {
  const std::string tokens = testing::TempDir() + "/tokens";
  std::ofstream(tokens) << "ci right-secret\n";
  Serve({"--token-file", tokens, "--metrics-listen", "127.0.0.1:0"});
  const std::string metrics_address = server().AwaitLine("Metrics on ").value();
  EXPECT_THAT(Connect("right-secret").CreateLoop({}), Succeeds());
  EXPECT_THAT(Connect("wrong-secret").CreateLoop({}), Not(Succeeds()));

  ChildProcess metrics({"external/env/bin/python3", "-c", R"(
import http.client, sys
connection = http.client.HTTPConnection(sys.argv[1])
connection.request("GET", "/metrics")
print(connection.getresponse().read().decode()))",
                        metrics_address});
  metrics.Wait();
  server().Signal(SIGTERM);
  server().Wait();

  EXPECT_THAT(metrics.output(), HasSubstr("tickwise_loops 1\n"));
  EXPECT_THAT(metrics.output(),
              HasSubstr(R"(tickwise_calls_total{code="UNAUTHENTICATED",method="CreateLoop"} 1)"));
  EXPECT_THAT(server().output(), HasSubstr("Refused a call"));
  EXPECT_THAT(server().output() + metrics.output(), Not(HasSubstr("secret")));
}

}  // namespace
}  // namespace tickwise::tests
