#include <fstream>
#include <string>

#include "grpcpp/grpcpp.h"
#include "tests/service/server_fixture.h"
#include "tickwise/v1/loop_service.grpc.pb.h"

namespace tickwise::service {
namespace {

using ::testing::HasSubstr;
using enum absl::StatusCode;

class QuotasTest : public ServerTest {
 protected:
  void RestartWith(Quotas quotas) {
    const std::string path = testing::TempDir() + "/teams";
    std::ofstream(path) << "red red-secret\nblue blue-secret\n";
    Restart({.token_file = path, .quotas = std::move(quotas)});
  }

  Client As(const std::string& team) {
    return Client::Connect({.address = server().addresses()[0], .token = team + "-secret"}).value();
  }
};

TEST_F(QuotasTest, LoopsAreCountedByIdentityAndANameCanHaveItsOwnQuota) {
  RestartWith({.loops = {.usual = 1, .by_identity = {{"blue", 2}}}});
  const std::string first = As("red").CreateLoop({}).value().id();

  EXPECT_THAT(As("red").CreateLoop({}), FailsWith(kResourceExhausted, "--quota-loops is 1"));
  EXPECT_THAT(As("blue").CreateLoop({}), Succeeds());
  EXPECT_THAT(As("blue").CreateLoop({}), Succeeds());
  EXPECT_THAT(As("blue").CreateLoop({}), FailsWith(kResourceExhausted, "--quota-loops is 2"));
  ASSERT_THAT(As("red").DeleteLoop(first), Succeeds());
  EXPECT_THAT(As("red").CreateLoop({}), Succeeds());
}

TEST_F(QuotasTest, OneIdentitysLoopsCannotTakeAnothersMemory) {
  RestartWith({.loop_memory_bytes = {.usual = 1 << 20}});
  const Client red = As("red");
  const Text bomb{R"(main { next_tick { callback: "split" } }
    callbacks { label: "split" operations { next_tick { callback: "split" } repeat: 1000 } })"};
  const Text advance{"loop_id: '" + red.CreateLoop(bomb).value().id() + "'"};
  EXPECT_THAT(red.Advance(advance).value().stop().loop().result().message(),
              HasSubstr("--quota-loop-memory-bytes"));

  const Text large{"main { log: '" + std::string(100'000, 'x') + "' }"};
  absl::Status made;
  for (int i = 0; i < 20 && made.ok(); ++i) made = red.CreateLoop(large).status();

  EXPECT_THAT(made, FailsWith(kResourceExhausted, "--quota-loop-memory-bytes"));
  EXPECT_THAT(As("blue").CreateLoop(large), Succeeds());
}

TEST_F(QuotasTest, Runs) {
  RestartWith({.runs = {.usual = 1}});
  const Text spin{"time_limit_ms: 600000 script { source: 'console.log(1); for (;;);' }"};

  const absl::Status status = As("red").Run(spin, [this](const auto&) {
    EXPECT_THAT(As("red").Run(Text{"program {}"}), FailsWith(kResourceExhausted, "--quota-runs"));
    EXPECT_THAT(As("blue").Run(Text{"program {}"}), Succeeds());
    return false;
  });

  EXPECT_THAT(status, FailsWith(kCancelled, "the caller"));
  EXPECT_TRUE(Eventually([this] { return As("red").Run(Text{"program {}"}).ok(); }));
}

TEST_F(QuotasTest, Searches) {
  RestartWith({.searches = {.usual = 1}});
  grpc::ClientContext context;
  context.AddMetadata("authorization", "Bearer red-secret");
  const auto stub = v1::LoopService::NewStub(
      grpc::CreateChannel(server().addresses()[0], grpc::InsecureChannelCredentials()));
  const auto search = stub->ExploreLoop(&context);
  search->Write(Text{"search { limits { time_limit_ms: 600000 } }"});
  v1::ExploreLoopResponse first_steps;
  ASSERT_TRUE(search->Read(&first_steps));

  EXPECT_THAT(As("red").Check(Text{"program {}"}),
              FailsWith(kResourceExhausted, "--quota-searches"));
  EXPECT_THAT(As("blue").Check(Text{"program {}"}), Succeeds());
  context.TryCancel();
}

TEST_F(QuotasTest, Streams) {
  RestartWith({.streams = {.usual = 1}});
  const auto new_loop = [](const Client& client) {
    return Text{"loop_id: '" + client.CreateLoop(Text{"clock: CLOCK_WALL"}).value().id() + "'"};
  };
  const auto stop = [](const auto&) { return false; };
  const Client red = As("red");
  const Client blue = As("blue");

  const absl::Status status = red.WatchEvents(new_loop(red), [&](const auto&) {
    EXPECT_THAT(red.WatchEvents(new_loop(red), stop),
                FailsWith(kResourceExhausted, "--quota-streams"));
    EXPECT_THAT(blue.WatchEvents(new_loop(blue), stop), FailsWith(kCancelled, "the caller"));
    return false;
  });

  EXPECT_THAT(status, FailsWith(kCancelled, "the caller"));
}

}  // namespace
}  // namespace tickwise::service
