// The service through its client, over loopback. Both ends are in this process, so its CPU time
// covers both. Scripts run in other processes, so their benchmarks go by the wall clock.

#include <algorithm>
#include <chrono>
#include <latch>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/log/check.h"
#include "base/file.h"
#include "base/scratch_folder.h"
#include "bench/empty_service.h"
#include "bench/memory.h"
#include "benchmark/benchmark.h"
#include "clients/cpp/client.h"
#include "conformance/table/table_reader.h"
#include "service/server.h"

namespace tickwise::bench {
namespace {

constexpr int kCallbacksPerAttach = 1000;

Client ConnectTo(const std::string& address) {
  return Client::Connect({.address = address}).value();
}

const Client& RealClient() {
  static const service::Server* const server =
      service::Server::Start({.listen = {"127.0.0.1:0"}}).value().release();
  static const Client* const client = new Client(ConnectTo(server->addresses()[0]));
  return *client;
}

const Client& EmptyClient() {
  static const Client* const client = new Client(ConnectTo(StartEmptyService(kCallbacksPerAttach)));
  return *client;
}

void SetTimeouts(benchmark::State& state, const Client& (*connect)()) {
  const Client& client = connect();
  v1::SetTimeoutRequest request;
  request.set_loop_id(client.CreateLoop({}).value().id());
  request.mutable_timer()->set_log("timeout");
  for ([[maybe_unused]] auto iteration : state) CHECK_OK(client.SetTimeout(request));
}
BENCHMARK_CAPTURE(SetTimeouts, real, RealClient)->MeasureProcessCPUTime()->UseRealTime();
BENCHMARK_CAPTURE(SetTimeouts, empty, EmptyClient)->MeasureProcessCPUTime()->UseRealTime();

void AttachRoundTrips(benchmark::State& state, const Client& (*connect)()) {
  const Client& client = connect();
  v1::CreateLoopRequest request;
  request.add_main()->mutable_set_interval()->set_client_callback("tick");
  const std::string loop = client.CreateLoop(request).value().id();
  v1::Goal goal;
  goal.set_callbacks(kCallbacksPerAttach);
  while (state.KeepRunningBatch(kCallbacksPerAttach)) {
    int calls = 0;
    CHECK_OK(
        client.Attach(loop, goal, [&](const v1::Invocation&, v1::CallbackResult&) { ++calls; }));
    // The first goal also counts the main script.
    CHECK_GE(calls, kCallbacksPerAttach - 1);
  }
}
BENCHMARK_CAPTURE(AttachRoundTrips, real, RealClient)->MeasureProcessCPUTime()->UseRealTime();
BENCHMARK_CAPTURE(AttachRoundTrips, empty, EmptyClient)->MeasureProcessCPUTime()->UseRealTime();

// Each loop has run its main script and waits.
void IdleLoops(benchmark::State& state) {
  const std::unique_ptr<service::Server> server = service::Server::Start().value();
  const Client client(server->InProcessChannel());
  const auto add_loop = [&client] {
    v1::AdvanceRequest advance;
    advance.set_loop_id(client.CreateLoop({}).value().id());
    CHECK_OK(client.Advance(advance));
  };
  add_loop();
  const size_t bytes_before = HeapBytes();
  for ([[maybe_unused]] auto iteration : state) {
    for (int i = 0; i < state.range(0); ++i) add_loop();
  }
  state.counters["bytes"] = static_cast<double>(HeapBytes() - bytes_before);
}
BENCHMARK(IdleLoops)->Arg(1000)->Arg(10'000)->Iterations(1)->MeasureProcessCPUTime();

void RunSmallScripts(benchmark::State& state) {
  v1::RunRequest request;
  request.mutable_script()->set_source(
      "setTimeout(() => console.log('timeout'), 0);\n"
      "setImmediate(() => console.log('immediate'));\n");
  for ([[maybe_unused]] auto iteration : state) {
    CHECK_EQ(RealClient().Run(request).value().result().reason(), v1::END_REASON_FINISHED);
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(RunSmallScripts)->Threads(2)->UseRealTime()->MinTime(2);

// One identity's small script, while another keeps this many endless ones going.
void RunBesideSpinners(benchmark::State& state) {
  const base::ScratchFolder folder = base::ScratchFolder::Create().value();
  const std::string tokens = folder.path() / "tokens";
  CHECK_OK(base::WriteFile(tokens, "greedy token-of-the-greedy\nmodest token-of-the-modest\n"));
  const auto server =
      service::Server::Start({.listen = {"127.0.0.1:0"}, .token_file = tokens}).value();
  const auto connect = [&server](const std::string& name) {
    return Client::Connect({.address = server->addresses()[0], .token = "token-of-the-" + name})
        .value();
  };
  const Client greedy = connect("greedy");
  const Client modest = connect("modest");

  v1::RunRequest spin;
  spin.mutable_script()->set_source("console.log('x'.repeat(1 << 17)); for (;;);");
  spin.set_time_limit_ms(300'000);
  std::latch spinning(state.range(0));
  std::vector<std::jthread> spinners;
  while (std::ssize(spinners) < state.range(0)) {
    spinners.emplace_back([&] {
      bool began = false;
      const absl::Status status = greedy.Run(spin, [&](const v1::RunResponse&) {
        if (!std::exchange(began, true)) spinning.count_down();
        return true;
      });
      CHECK(absl::IsCancelled(status)) << status;
    });
  }
  spinning.wait();

  v1::RunRequest small;
  small.mutable_script()->set_source("setImmediate(console.log, 2); console.log(1);");
  std::vector<double> seconds;
  for ([[maybe_unused]] auto iteration : state) {
    const auto start = std::chrono::steady_clock::now();
    CHECK_EQ(modest.Run(small).value().result().reason(), v1::END_REASON_FINISHED);
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    // So that each call finds the cores taken.
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }
  greedy.CancelCalls();
  // The first also connects, and starts the identity's worker.
  state.counters["first_seconds"] = seconds.front();
  seconds.erase(seconds.begin());
  std::ranges::sort(seconds);
  state.counters["median_seconds"] = seconds[seconds.size() / 2];
  state.counters["worst_seconds"] = seconds.back();
}
BENCHMARK(RunBesideSpinners)->Arg(0)->Arg(60)->Iterations(101)->UseRealTime();

void ExploreTableCases(benchmark::State& state) {
  conformance::TableOptions options;
  const v1::ListProfilesResponse listed = RealClient().ListProfiles().value();
  for (const v1::Profile& profile : listed.profiles()) options.profiles.push_back(profile.name());
  const std::vector<conformance::Case> cases = conformance::LoadTables({}, options).value();
  std::vector<std::chrono::duration<double>> times;
  for ([[maybe_unused]] auto iteration : state) {
    for (const conformance::Case& table_case : cases) {
      if (table_case.unmodelled || !table_case.expectations.contains("node24")) continue;
      v1::ExploreRequest request;
      files::SetSubject(table_case.subject, request);
      request.mutable_limits()->set_time_limit_ms(200);
      const auto start = std::chrono::steady_clock::now();
      CHECK_OK(RealClient().Explore(request));
      times.emplace_back(std::chrono::steady_clock::now() - start);
    }
  }
  std::ranges::sort(times);
  state.counters["median_seconds"] = times[times.size() / 2].count();
}
BENCHMARK(ExploreTableCases)->Iterations(1);

}  // namespace
}  // namespace tickwise::bench
