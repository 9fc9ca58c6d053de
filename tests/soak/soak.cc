// Loads a server of its own on loopback, and fails if an event is lost, repeated or reordered, or
// if the server's memory keeps growing. A second, hostile identity shares the server, and halfway a
// reload replaces its token. docs/server.md has the command.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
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
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "base/file.h"
#include "base/scratch_folder.h"
#include "clients/cpp/client.h"
#include "clients/cpp/output.h"
#include "tests/soak/child_process.h"
#include "tests/soak/hostile_team.h"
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

constexpr const char* kTeamToken = "token-of-the-good-team";

struct Tally {
  std::atomic<uint64_t> events, advances, cut_advances, cut_watches, killed_clients;
  std::atomic<uint64_t> scripts, killed_workers, lost_scripts;
  HostileTeam::Tally hostile;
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

void RunScript(const Client& client, Tally& tally) {
  ++tally.scripts;
  v1::RunRequest request;
  request.mutable_script()->set_source("setImmediate(console.log, 2); console.log(1)");
  const absl::StatusOr<v1::RunResponse> run = client.Run(request);
  // A worker that is killed takes its call with it.
  if (absl::IsUnavailable(run.status())) {
    CHECK_LE(++tally.lost_scripts, tally.killed_workers.load()) << run.status();
    return;
  }
  CHECK_OK(run);
  CHECK_EQ(run->result().reason(), v1::END_REASON_FINISHED);
  CHECK(OutputLines(*run) == (std::vector<std::string>{"1", "2"}));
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
    } else if (action == 1 || (action >= 20 && action < 70)) {
      RunScript(client, tally);
    } else if (action < 20) {
      CHECK_OK(loop.AdvanceWithRetries(client));
      ++tally.cut_advances;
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

std::string TokenFile(const std::string& hostile_token) {
  return absl::StrCat("good ", kTeamToken, "\nhostile ", hostile_token, "\n");
}

// Gives whether the server took the file.
bool ReloadWith(const std::string& text, const std::string& path, ChildProcess& server) {
  CHECK_OK(base::WriteFile(path, text));
  server.Signal(SIGHUP);
  while (true) {
    const std::optional<std::string> line = server.AwaitLine("");
    CHECK(line) << server.output();
    if (absl::StrContains(*line, "Not reloaded")) return false;
    if (absl::StrContains(*line, "Reloaded")) return true;
  }
}

void Report(const Tally& tally, uint64_t loops) {
  absl::PrintF("None of %d events was lost, repeated or reordered, on %d live loops.\n",
               tally.events.load(), loops);
  absl::PrintF("Advances: %d, and %d more cancelled and retried. Cancelled watches: %d.\n",
               tally.advances.load(), tally.cut_advances.load(), tally.cut_watches.load());
  absl::PrintF("Scripts: %d.\n", tally.scripts.load());
  const HostileTeam::Tally& hostile = tally.hostile;
  absl::PrintF("Hostile: %d scripts, %d loop bombs, %d wrong tokens, %d calls over a quota.\n",
               hostile.scripts.load(), hostile.bombs.load(), hostile.wrong_tokens.load(),
               hostile.over_quota.load());
  absl::PrintF("Killed: %d clients, and %d workers, which made %d calls fail.\n",
               tally.killed_clients.load(), tally.killed_workers.load(),
               tally.lost_scripts + hostile.lost_scripts);
}

int Soak() {
  const int seconds = absl::GetFlag(FLAGS_seconds);
  const int client_count = absl::GetFlag(FLAGS_clients);
  const base::ScratchFolder folder = base::ScratchFolder::Create().value();
  const std::string tokens = folder.path() / "tokens";
  const std::string old_token = "old-token-of-the-hostile-team";
  const std::string new_token = "new-token-of-the-hostile-team";
  CHECK_OK(base::WriteFile(tokens, TokenFile(old_token)));
  // For the good team's clients, in this process and in those that are killed.
  setenv("TICKWISE_TOKEN", kTeamToken, /*replace=*/1);
  std::vector<std::string> command = HostileTeam::QuotaFlags();
  command.insert(command.begin(), {"cli/tickwise", "serve", "--private", "--listen=127.0.0.1:0",
                                   "--token-file=" + tokens, "--access-log=/dev/null",
                                   absl::StrCat("--max-runs=", 2 * client_count + 16),
                                   absl::StrCat("--max-worker-memory-bytes=", kWorkerMemory)});
  ChildProcess server(command);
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
  std::optional<HostileTeam> hostile(std::in_place, *address, old_token, tally.hostile);
  for (int step = 0; step < seconds * 2; ++step) {
    absl::SleepFor(absl::Milliseconds(500));
    memory.Sample(step * kMemorySamples / (seconds * 2), server);
    KillAWorker(server, tally);
    if (step != seconds - 1) continue;
    CHECK(!ReloadWith("not a token file", tokens, server));
    CHECK(ReloadWith(TokenFile(new_token), tokens, server));
    const Client withdrawn = Client::Connect({.address = *address, .token = old_token}).value();
    CHECK(absl::IsUnauthenticated(withdrawn.ListProfiles().status()));
    hostile.emplace(*address, new_token, tally.hostile);
  }
  for (std::jthread& client : clients) client.request_stop();
  clients.clear();
  hostile.reset();
  CHECK_LE(tally.lost_scripts + tally.hostile.lost_scripts, tally.killed_workers.load());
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
