// What a client is told when a call fails for a reason outside its request.

#include <atomic>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include "grpcpp/grpcpp.h"
#include "service/convert/errors.h"
#include "service/server/wire_status.h"
#include "tests/service/server_fixture.h"
#include "tickwise/v1/loop_service.grpc.pb.h"

namespace tickwise::service {
namespace {

using enum absl::StatusCode;
using FailuresTest = ServerTest;

TEST_F(FailuresTest, EveryKindOfCallThatAShutdownCutsIsUnavailable) {
  const auto stub = v1::LoopService::NewStub(
      grpc::CreateChannel(server().addresses()[0], grpc::InsecureChannelCredentials()));
  const auto on_new_loop = [this](std::string_view loop, std::string_view fields = "") {
    Create(loop);
    return OnLoop(fields);
  };
  const Text watch = on_new_loop("clock: CLOCK_WALL");
  const Text advance = on_new_loop(R"(main { set_immediate { callback: "again" } }
    callbacks { label: "again" operations { set_immediate { callback: "again" } } })",
                                   "goal { max_callbacks: 1000000000 }");
  const Text spin{"time_limit_ms: 600000 script { source: 'console.log(1); for (;;);' }"};
  constexpr int kHammers = 8;
  std::latch under_way(4 + kHammers);
  const auto note_first = [&under_way] {
    return [&under_way, seen = std::make_shared<bool>()](const auto&) {
      if (!std::exchange(*seen, true)) under_way.count_down();
      return true;
    };
  };
  const auto cut = FailsWith(kUnavailable, "shutting down");

  std::vector<std::jthread> calls;
  calls.emplace_back([&] { EXPECT_THAT(client().Run(spin, note_first()), cut); });
  calls.emplace_back([&] { EXPECT_THAT(client().WatchEvents(watch, note_first()), cut); });
  calls.emplace_back([&] { EXPECT_THAT(client().Advance(advance, note_first()), cut); });
  calls.emplace_back([&] {
    grpc::ClientContext context;
    const auto search = stub->ExploreLoop(&context);
    search->Write(Text{"search { limits { time_limit_ms: 600000 } }"});
    const auto note = note_first();
    for (v1::ExploreLoopResponse steps; search->Read(&steps);) note(steps);
    EXPECT_EQ(search->Finish().error_code(), grpc::UNAVAILABLE);
  });
  // These meet the moment at which gRPC stops. They use the stub, which hides nothing by retrying.
  std::atomic<bool> stopped = false;
  for (int i = 0; i < kHammers; ++i) {
    calls.emplace_back([&, note = note_first()] {
      while (!stopped) {
        grpc::ClientContext context;
        v1::ListLoopsResponse response;
        const grpc::Status status = stub->ListLoops(&context, {}, &response);
        note(response);
        EXPECT_THAT(status.error_code(), testing::AnyOf(grpc::OK, grpc::UNAVAILABLE))
            << status.error_message();
      }
    });
  }
  under_way.wait();

  server().Shutdown(absl::Milliseconds(500));
  stopped = true;
}

TEST_F(FailuresTest, ARequestThatGrpcItselfRefusesNamesTheFlag) {
  Restart({.limits = {.max_request_bytes = 1000}});
  v1::RunRequest request;
  request.mutable_script()->set_source(std::string(17 << 20, ';'));

  EXPECT_THAT(client().Run(request), FailsWith(kResourceExhausted, "--max-request-bytes"));
}

TEST(WireStatusTest, TrailersFitAProxysBufferWhateverTheText) {
  for (const std::string piece : {"x", "%", "€", "\xFF", "\n"}) {
    std::string text;
    while (text.size() < 100'000) text += piece;

    const grpc::Status status = ToWireStatus(InvalidField("field" + text, text));

    size_t escaped = 0;
    for (const char c : status.error_message()) escaped += c < ' ' || c > '~' || c == '%' ? 3 : 1;
    EXPECT_LT(escaped + status.error_details().size() * 4 / 3, 3800) << piece;
    EXPECT_THAT(status.error_message(), testing::StartsWith("field"));
    EXPECT_THAT(status.error_message(), testing::EndsWith("..."));
  }
  EXPECT_EQ(ToWireStatus(absl::NotFoundError("née")).error_message(), "née");
}

}  // namespace
}  // namespace tickwise::service
