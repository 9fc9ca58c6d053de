#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <fstream>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "grpcpp/grpcpp.h"
#include "tests/service/server_fixture.h"
#include "tickwise/v1/loop_service.grpc.pb.h"

namespace tickwise::service {
namespace {

using ::testing::ElementsAre;
using enum absl::StatusCode;

// An Attach stream that is driven by hand.
class RawAttach {
 public:
  RawAttach(Server& server, const v1::AttachRequest& first)
      : stub_(v1::LoopService::NewStub(server.InProcessChannel())),
        stream_(stub_->Attach(&context_)) {
    Send(first);
  }
  ~RawAttach() { context_.TryCancel(); }

  void Send(const v1::AttachRequest& request) { stream_->Write(request); }

  // The next message that has more than events.
  v1::AttachResponse NextStep() {
    v1::AttachResponse response;
    while (stream_->Read(&response) && response.step_case() == v1::AttachResponse::STEP_NOT_SET) {
    }
    return response;
  }

  grpc::StatusCode Finish() {
    for (v1::AttachResponse ignored; stream_->Read(&ignored);) continue;
    return stream_->Finish().error_code();
  }

 private:
  grpc::ClientContext context_;
  std::unique_ptr<v1::LoopService::Stub> stub_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::AttachRequest, v1::AttachResponse>> stream_;
};

using AttachTest = ServerTest;

constexpr std::string_view kTwoClientCallbacks = R"(
  main { set_immediate { client_callback: "a" } }
  main { set_immediate { client_callback: "b" } })";

TEST_F(AttachTest, OneCallbackIsOneRoundTripHoweverMuchItSchedules) {
  Create("main { set_immediate { client_callback: 'f' } }");
  std::vector<v1::AttachResponse::StepCase> steps;

  const absl::Status status = client().Attach(
      loop_id(), {},
      [](const v1::Invocation&, v1::CallbackResult& result) {
        result.MergeFrom(v1::CallbackResult(Text{"operations { next_tick {} repeat: 3 }"}));
      },
      [&](const v1::AttachResponse& response) {
        if (response.step_case() != 0) steps.push_back(response.step_case());
        return true;
      });

  EXPECT_THAT(status, Succeeds());
  EXPECT_THAT(steps, ElementsAre(v1::AttachResponse::kAttached, v1::AttachResponse::kInvocation,
                                 v1::AttachResponse::kStop));
  EXPECT_EQ(client().GetLoop(loop_id())->last_sequence(), 5);
}

TEST_F(AttachTest, AThrowReachesTheClientsListener) {
  Create(R"(main { on_uncaught_exception { client_callback: "listener" } }
            main { next_tick { client_callback: "thrower" } })");
  std::vector<std::string> heard;

  const auto advanced =
      client().Attach(loop_id(), {}, [&](const v1::Invocation& call, v1::CallbackResult& result) {
        heard.push_back(call.client_callback() + ":" + call.error());
        if (call.client_callback() == "thrower") result.set_error("boom");
      });

  EXPECT_EQ(advanced.value().stop().reason(), v1::STOP_REASON_IDLE);
  EXPECT_THAT(heard, ElementsAre("thrower:", "listener:boom"));
}

TEST_F(AttachTest, APlainAdvanceStopsBeforeAClientCallback) {
  Create(kTwoClientCallbacks);
  EXPECT_EQ(Advance().stop().reason(), v1::STOP_REASON_NEEDS_CLIENT);

  RawAttach attach(server(), OnLoop("advance {}"));
  attach.NextStep();

  const v1::Invocation invocation = attach.NextStep().invocation();
  EXPECT_EQ(invocation.client_callback(), "a");
  EXPECT_FALSE(invocation.repeat());
}

TEST_F(AttachTest, ANewStreamResumesAfterTheClientVanishesInACallback) {
  Create(kTwoClientCallbacks);
  {
    RawAttach lost(server(), OnLoop("advance { finish: true }"));
    lost.NextStep();
    ASSERT_EQ(lost.NextStep().invocation().client_callback(), "a");
  }

  RawAttach attach(server(), OnLoop());

  EXPECT_TRUE(attach.NextStep().attached().resumed());
  const v1::Invocation again = attach.NextStep().invocation();
  EXPECT_EQ(again.client_callback(), "a");
  EXPECT_TRUE(again.repeat());
  attach.Send(Text{"result { sequence: 2 }"});
  const v1::Invocation next = attach.NextStep().invocation();
  EXPECT_EQ(next.client_callback(), "b");
  EXPECT_FALSE(next.repeat());
  attach.Send(Text{"result { sequence: 3 }"});
  EXPECT_EQ(attach.NextStep().stop().reason(), v1::STOP_REASON_ENDED);
}

TEST_F(AttachTest, ANewStreamReplacesOneThatIsStillOpen) {
  Create(kTwoClientCallbacks);
  RawAttach old(server(), OnLoop("advance {}"));
  old.NextStep();
  old.NextStep();

  RawAttach attach(server(), OnLoop("result { sequence: 2 }"));

  EXPECT_EQ(old.Finish(), grpc::ABORTED);
  attach.NextStep();
  EXPECT_EQ(attach.NextStep().invocation().client_callback(), "b");
}

TEST_F(AttachTest, AnInvalidResultLeavesTheCallbackDue) {
  Create(kTwoClientCallbacks);
  for (const char* result : {"result { sequence: 9 }", "result { sequence: 2 operations {} }"}) {
    RawAttach attach(server(), OnLoop("advance {}"));
    attach.NextStep();
    EXPECT_EQ(attach.NextStep().invocation().client_callback(), "a");
    attach.Send(Text{result});
    EXPECT_EQ(attach.Finish(), grpc::INVALID_ARGUMENT);
  }
}

TEST_F(AttachTest, IoMayCompleteBeforeTheResultThatStartsIt) {
  Create("main { next_tick { client_callback: 'f' } }");

  const auto advanced =
      client().Attach(loop_id(), {}, [this](const v1::Invocation&, v1::CallbackResult& result) {
        *result.add_operations() =
            Text{"start_io { handle: 'io' completed_by_client: true log: 'done' }"};
        EXPECT_THAT(client().CompleteIo(OnLoop("handle: 'io'")), Succeeds());
      });

  EXPECT_THAT(LinesOf(advanced.value()), ElementsAre("done"));
}

TEST_F(AttachTest, ARequestIdTakesUpAnAdvanceEvenAfterItHasStopped) {
  Create("main { set_interval { delay_ms: 10 log: 'tick' } }");
  const std::string advance = "request_id: 'once' advance { duration_ms: 25 } ";
  for (const char* attempt : {"attempt: 0", "attempt: 2 after_sequence: 2"}) {
    RawAttach attach(server(), OnLoop(advance + attempt));
    attach.NextStep();
    const v1::AttachResponse last = attach.NextStep();
    EXPECT_EQ(last.stop().loop().time_ms(), 25);
  }

  EXPECT_EQ(RawAttach(server(), OnLoop(advance + "attempt: 1")).Finish(), grpc::ABORTED);
  EXPECT_EQ(RawAttach(server(), OnLoop("after_sequence: 4")).Finish(), grpc::INVALID_ARGUMENT);
}

TEST_F(AttachTest, TheClientCanRunTheEndOfTheMainScript) {
  Create("main_callback: 'scenario' main { log: 'first' } main { next_tick { log: 'tick' } }");

  const auto advanced =
      client().Attach(loop_id(), {}, [](const v1::Invocation& call, v1::CallbackResult& result) {
        EXPECT_EQ(call.event().kind(), v1::CALLBACK_KIND_MAIN);
        result.add_operations()->set_log(call.client_callback());
      });

  EXPECT_THAT(LinesOf(advanced.value()), ElementsAre("first", "scenario", "tick"));
}

// An ExploreLoop stream that is driven by hand. The clients' tests cover the search itself.
class RawSearch {
 public:
  RawSearch(Server& server, const v1::ExploreLoopRequest& first)
      : stub_(v1::LoopService::NewStub(server.InProcessChannel())),
        stream_(stub_->ExploreLoop(&context_)) {
    stream_->Write(first);
  }

  // Gives each step the same result.
  absl::Status AnswerAll(const v1::CallbackResult& result, int extra = 0) {
    while (stream_->Read(&last_)) {
      v1::ExploreLoopRequest request;
      for (int i = 0; i < last_.steps_size() + extra; ++i) *request.add_results() = result;
      if (!last_.steps().empty()) stream_->Write(request);
    }
    return Finish();
  }

  absl::Status Finish() {
    for (v1::ExploreLoopResponse ignored; stream_->Read(&ignored);) continue;
    const grpc::Status status = stream_->Finish();
    return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
  }

  const v1::ExploreLoopResponse& last() const { return last_; }

 private:
  grpc::ClientContext context_;
  std::unique_ptr<v1::LoopService::Stub> stub_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::ExploreLoopRequest, v1::ExploreLoopResponse>>
      stream_;
  v1::ExploreLoopResponse last_;
};

using ExploreLoopTest = ServerTest;
const Text kSearch{"search { limits { time_limit_ms: 600000 } }"};

TEST_F(ExploreLoopTest, BadMessagesAreRefused) {
  EXPECT_THAT(RawSearch(server(), {}).Finish(), FailsWith(kInvalidArgument, "search: is required"));
  EXPECT_THAT(RawSearch(server(), Text{"search { profile: 'x' }"}).Finish(),
              FailsWith(kInvalidArgument, "profile"));
  EXPECT_THAT(RawSearch(server(), kSearch).AnswerAll({}, 1),
              FailsWith(kInvalidArgument, "results: has 2 for 1 steps"));
  EXPECT_THAT(RawSearch(server(), kSearch).AnswerAll(Text{"operations {}"}),
              FailsWith(kInvalidArgument, "results.operations[0]: needs an action"));
  const Text real_io{"operations { start_io { handle: 'h' completed_by_client: true } }"};
  EXPECT_THAT(RawSearch(server(), kSearch).AnswerAll(real_io),
              FailsWith(kInvalidArgument, "cannot wait for real I/O"));
}

TEST_F(ExploreLoopTest, ASilentClientGivesUpItsPlace) {
  Restart({.limits = {.max_searches = 1, .max_write_stall_ms = 50}});

  EXPECT_THAT(RawSearch(server(), kSearch).Finish(), FailsWith(kCancelled, ""));
  EXPECT_TRUE(Eventually([this] { return client().Check(Text{"program {}"}).ok(); }));
}

TEST_F(ExploreLoopTest, AnEndlessScenarioMeetsTheMemoryLimit) {
  Restart({.limits = {.max_loop_memory_bytes = 1 << 20}});
  RawSearch search(server(), kSearch);

  EXPECT_THAT(search.AnswerAll(Text{"operations { next_tick { client_callback: 'f' } }"}),
              Succeeds());

  EXPECT_FALSE(search.last().result().complete());
  EXPECT_THAT(search.last().result().causes(),
              ElementsAre(testing::HasSubstr("--max-loop-memory-bytes")));
}

using WallClockTest = ServerTest;

TEST_F(WallClockTest, RunsByItselfAndReallyWaits) {
  const absl::Time before = absl::Now();
  Create("clock: CLOCK_WALL");
  ASSERT_THAT(client().SetTimeout(OnLoop("timer { delay_ms: 30 log: 'late' }")), Succeeds());

  const absl::Status status = client().WatchEvents(
      OnLoop(), [](const v1::WatchEventsResponse& part) { return LinesOf(part).empty(); });

  EXPECT_THAT(status, FailsWith(kCancelled, ""));
  // The loop's clock counts whole milliseconds.
  EXPECT_GE(absl::Now() - before, absl::Milliseconds(29));
  EXPECT_THAT(client().Advance(OnLoop()), FailsWith(kFailedPrecondition, "runs by itself"));
  EXPECT_EQ(Advance("finish: true").stop().reason(), v1::STOP_REASON_ENDED);
}

// The two ends of a TCP connection on loopback.
struct Connection {
  Connection() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof(address);
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    PCHECK(bind(listener, generic, size) == 0 && listen(listener, 1) == 0 &&
           getsockname(listener, generic, &size) == 0 && connect(writer, generic, size) == 0);
    reader = accept(listener, nullptr, nullptr);
    close(listener);
  }
  ~Connection() {
    close(reader);
    close(writer);
  }

  int writer = socket(AF_INET, SOCK_STREAM, 0);
  int reader = -1;
};

TEST_F(WallClockTest, TheClientDoesRealIoForItsCallbacks) {
  const std::string path = testing::TempDir() + "/message.txt";
  std::ofstream(path) << "ping";
  const Connection connection;
  Create(R"(clock: CLOCK_WALL
    main { start_io { handle: "socket" kind: IO_KIND_SOCKET completed_by_client: true
                      client_callback: "received" } }
    main { start_io { handle: "file" kind: IO_KIND_READ_FILE completed_by_client: true
                      client_callback: "read" } })");
  std::future<std::string> received = std::async(std::launch::async, [&] {
    std::string data(4, ' ');
    EXPECT_EQ(recv(connection.reader, data.data(), data.size(), MSG_WAITALL), 4);
    EXPECT_THAT(client().CompleteIo(OnLoop("handle: 'socket'")), Succeeds());
    return data;
  });
  std::future<std::string> read = std::async(std::launch::async, [&] {
    std::string data;
    std::ifstream(path) >> data;
    EXPECT_THAT(client().CompleteIo(OnLoop("handle: 'file'")), Succeeds());
    return data;
  });

  const auto finished = client().Attach(
      loop_id(), Text{"finish: true"}, [&](const v1::Invocation& call, v1::CallbackResult& result) {
        EXPECT_EQ(call.event().phase(), v1::PHASE_POLL);
        const bool is_file = call.client_callback() == "read";
        const std::string data = is_file ? read.get() : received.get();
        if (is_file) PCHECK(send(connection.writer, data.data(), data.size(), 0) == 4);
        result.add_operations()->set_log(call.client_callback() + " " + data);
      });

  EXPECT_THAT(LinesOf(finished.value()), ElementsAre("read ping", "received ping"));
  EXPECT_EQ(finished->stop().loop().result().reason(), v1::END_REASON_FINISHED);
}

}  // namespace
}  // namespace tickwise::service
