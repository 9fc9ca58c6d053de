// Loads a server of its own on loopback, and fails if an event is lost, repeated or reordered, or
// if the server's memory keeps growing. docs/server.md has the command.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <iostream>
#include <latch>
#include <optional>
#include <random>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/config.h"
#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/log/check.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "clients/cpp/client.h"
#include "clients/cpp/output.h"
#include "tests/soak/child_process.h"
#include "tests/soak/tracked_loop.h"

ABSL_FLAG(int, clients, 64, "Clients, each with a connection of its own");
ABSL_FLAG(int, loops, 10'000, "Loops that are alive at all times");
ABSL_FLAG(int, seconds, 300, "How long to keep the load up");
ABSL_FLAG(std::string, hang_in_callback, "", "Internal: attach to this loop and wait to be killed");
ABSL_FLAG(std::string, server, "", "Internal: where that loop is");

namespace tickwise::tests {
namespace {

// Shorter runs end before the loops have all been used, so their memory says nothing.
constexpr int kSecondsToJudgeMemory = 120;
constexpr double kAllowedGrowth = 1.10;
constexpr int kMemorySamples = 10;

#ifdef ABSL_HAVE_ADDRESS_SANITIZER
// ASan's allocator aborts at this limit, so the one on a script's heap must come first.
constexpr const char* kWorkerMemory = "4294967296";
#else
constexpr const char* kWorkerMemory = "268435456";
#endif

constexpr std::array kHostileScripts = {
    "for (;;);",
    "Array.prototype.indexOf.call({length: 2 ** 53 - 1}, 1)",
    "(function recurse() { recurse(); })()",
    "const all = []; for (;;) all.push('x'.repeat(1 << 20).split(''));",
    "for (;;) console.log('x'.repeat(1000));",
};

struct Tally {
  std::atomic<uint64_t> events, advances, cut_advances, cut_watches, killed_clients;
  std::atomic<uint64_t> scripts, hostile, killed_workers, lost_scripts;
};

// The most that was resident in each part of the run.
struct MemoryPeaks {
  std::array<uint64_t, kMemorySamples> server_mib{};
  std::array<uint64_t, kMemorySamples> workers_mib{};

  void Sample(size_t part, const ChildProcess& server) {
    uint64_t workers = 0;
    for (const pid_t worker : server.Children()) workers += ResidentBytesOf(worker);
    workers_mib.at(part) = std::max(workers_mib.at(part), workers >> 20);
    server_mib.at(part) = std::max(server_mib.at(part), ResidentBytesOf(server.pid()) >> 20);
  }

  bool LevelOff() const {
    return static_cast<double>(server_mib.back()) <=
           static_cast<double>(server_mib[kMemorySamples / 2 - 1]) * kAllowedGrowth;
  }
};

void RunScript(const Client& client, bool hostile, Tally& tally) {
  const uint64_t choice = hostile ? tally.hostile++ : tally.scripts++;
  v1::RunRequest request;
  request.mutable_script()->set_source(hostile ? kHostileScripts.at(choice % kHostileScripts.size())
                                               : "setImmediate(console.log, 2); console.log(1)");
  if (hostile) request.set_time_limit_ms(200);
  request.set_max_output_bytes(1 << 20);
  const absl::StatusOr<v1::RunResponse> run = client.Run(request);
  // A worker that is killed takes its call with it.
  if (absl::IsUnavailable(run.status())) {
    CHECK_LE(++tally.lost_scripts, tally.killed_workers.load()) << run.status();
    return;
  }
  CHECK_OK(run);
  CHECK_EQ(run->result().reason() != v1::END_REASON_FINISHED, hostile) << request.script().source();
  if (!hostile) CHECK(OutputLines(*run) == (std::vector<std::string>{"1", "2"}));
}

void KillAClient(const std::string& address, const std::string& loop_id) {
  ChildProcess victim({"/proc/self/exe", "--server", address, "--hang_in_callback", loop_id});
  CHECK(victim.AwaitLine("inside")) << victim.output();
  victim.Signal(SIGKILL);
}

void HangInCallback(const Client& client, const std::string& loop_id) {
  CHECK_OK(client.Attach(loop_id, {}, [](const v1::Invocation&, v1::CallbackResult&) {
    std::cout << "inside\n" << std::flush;
    pause();
  }));
}

void Audit(const Client& client, const TrackedLoop& loop, Tally& tally) {
  if (loop.events() == 0) return;
  CHECK_OK(loop.Rewatch(client));
  ++tally.cut_watches;
  tally.events += loop.events();
}

int LoopsPerClient() {
  const int clients = absl::GetFlag(FLAGS_clients);
  return (absl::GetFlag(FLAGS_loops) + clients - 1) / clients;
}

void RunClient(int seed, const std::string& address, std::latch& ready, const std::stop_token& stop,
               Tally& tally) {
  const Client client = Client::Connect({.address = address}).value();
  std::vector<TrackedLoop> loops(LoopsPerClient());
  for (TrackedLoop& loop : loops) CHECK_OK(loop.Renew(client));
  ready.arrive_and_wait();
  std::mt19937 random(seed);
  // Each client does each rare thing once at the start, so that a short run has them all.
  for (uint32_t round = 0; round < 3 || !stop.stop_requested(); ++round) {
    TrackedLoop& loop = loops[random() % loops.size()];
    const uint32_t action = round < 3 ? round : random() % 1000;
    if (action == 0) {
      CHECK_OK(loop.AttachAfterDeath(client, [&](const auto& id) { KillAClient(address, id); }));
      ++tally.killed_clients;
    } else if (action == 1) {
      RunScript(client, /*hostile=*/true, tally);
    } else if (action < 20) {
      CHECK_OK(loop.AdvanceWithRetries(client));
      ++tally.cut_advances;
    } else if (action < 70) {
      RunScript(client, /*hostile=*/false, tally);
    } else if (action < 370) {
      // Any rarer, and the loops would pass half of --max-loop-memory-bytes and drop old events.
      Audit(client, loop, tally);
      CHECK_OK(loop.Renew(client));
    } else {
      CHECK_OK(loop.Advance(client));
      ++tally.advances;
    }
  }
  for (const TrackedLoop& loop : loops) Audit(client, loop, tally);
}

uint64_t CountLoops(const std::string& address) {
  const Client client = Client::Connect({.address = address}).value();
  uint64_t count = 0;
  v1::ListLoopsRequest request;
  do {
    const v1::ListLoopsResponse page = client.ListLoops(request).value();
    count += page.loops_size();
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return count;
}

void KillAWorker(const ChildProcess& server, Tally& tally) {
  const std::vector<pid_t> workers = server.Children();
  if (workers.empty()) return;
  kill(workers[tally.killed_workers++ % workers.size()], SIGKILL);
}

void Report(const Tally& tally, uint64_t loops) {
  absl::PrintF("None of %d events was lost, repeated or reordered, on %d live loops.\n",
               tally.events.load(), loops);
  absl::PrintF("Advances: %d, and %d more cancelled and retried. Cancelled watches: %d.\n",
               tally.advances.load(), tally.cut_advances.load(), tally.cut_watches.load());
  absl::PrintF("Scripts: %d, and %d hostile ones.\n", tally.scripts.load(), tally.hostile.load());
  absl::PrintF("Killed: %d clients, and %d workers, %d of them during a call.\n",
               tally.killed_clients.load(), tally.killed_workers.load(), tally.lost_scripts.load());
}

int Soak() {
  const int seconds = absl::GetFlag(FLAGS_seconds);
  const int client_count = absl::GetFlag(FLAGS_clients);
  ChildProcess server({"cli/tickwise", "serve", "--listen", "127.0.0.1:0", "--max-runs",
                       std::to_string(2 * client_count), "--max-worker-memory-bytes",
                       kWorkerMemory});
  const std::optional<std::string> address = server.AwaitLine("Listening on ");
  CHECK(address) << server.output();

  Tally tally;
  std::latch ready(client_count + 1);
  std::vector<std::jthread> clients;
  while (std::ssize(clients) < client_count) {
    clients.emplace_back([&, seed = clients.size()](const std::stop_token& stop) {
      RunClient(static_cast<int>(seed), *address, ready, stop, tally);
    });
  }
  ready.arrive_and_wait();
  MemoryPeaks memory;
  for (int step = 0; step < seconds * 2; ++step) {
    absl::SleepFor(absl::Milliseconds(500));
    memory.Sample(step * kMemorySamples / (seconds * 2), server);
    KillAWorker(server, tally);
  }
  for (std::jthread& client : clients) client.request_stop();
  clients.clear();
  const uint64_t loops = CountLoops(*address);
  CHECK_EQ(loops, static_cast<uint64_t>(client_count) * LoopsPerClient());
  server.Signal(SIGTERM);
  CHECK_EQ(server.Wait(), 0) << server.output();

  Report(tally, loops);
  if (seconds < kSecondsToJudgeMemory) return 0;
  absl::PrintF("Peak MiB in each tenth of the run\n  server:  %s\n  workers: %s\n",
               absl::StrJoin(memory.server_mib, " "), absl::StrJoin(memory.workers_mib, " "));
  if (memory.LevelOff()) return 0;
  std::cerr << "The server's memory did not level off.\n";
  return 1;
}

}  // namespace
}  // namespace tickwise::tests

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  const std::string loop_id = absl::GetFlag(FLAGS_hang_in_callback);
  if (loop_id.empty()) return tickwise::tests::Soak();
  tickwise::tests::HangInCallback(
      tickwise::Client::Connect({.address = absl::GetFlag(FLAGS_server)}).value(), loop_id);
}
