#include "tests/soak/hostile_team.h"

#include <array>
#include <utility>

#include "absl/log/check.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace tickwise::tests {
namespace {

constexpr int kHostileRuns = 6;
constexpr absl::Duration kPause = absl::Milliseconds(20);

constexpr std::array kHostileScripts = {
    "for (;;);",
    "Array.prototype.indexOf.call({length: 2 ** 53 - 1}, 1)",
    "(function recurse() { recurse(); })()",
    "const all = []; for (;;) all.push('x'.repeat(1 << 20).split(''));",
    "for (;;) console.log('x'.repeat(1000));",
};

bool IsOverQuota(const absl::Status& status) {
  return absl::IsResourceExhausted(status) && absl::StrContains(status.message(), "--quota-");
}

v1::CreateLoopRequest Bomb() {
  v1::CreateLoopRequest request;
  request.add_main()->mutable_next_tick()->set_callback("split");
  v1::Callback& split = *request.add_callbacks();
  split.set_label("split");
  *split.add_operations() = request.main(0);
  split.mutable_operations(0)->set_repeat(1000);
  return request;
}

}  // namespace

std::vector<std::string> HostileTeam::QuotaFlags() {
  return {absl::StrCat("--quota-runs=hostile=", kHostileRuns), "--quota-loops=hostile=50",
          "--quota-loop-memory-bytes=hostile=8MiB", "--quota-streams=hostile=2"};
}

HostileTeam::HostileTeam(std::string address, std::string token, Tally& tally)
    : address_(std::move(address)), token_(std::move(token)), tally_(tally) {
  for (int i = 0; i < kHostileRuns + 2; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { RunScripts(stop); });
  }
  threads_.emplace_back([this](const std::stop_token& stop) { AbuseLoops(stop); });
}

Client HostileTeam::Connect(const std::string& token) const {
  return Client::Connect({.address = address_, .token = token}).value();
}

void HostileTeam::RunScripts(const std::stop_token& stop) const {
  const Client client = Connect(token_);
  do {
    v1::RunRequest request;
    request.mutable_script()->set_source(
        kHostileScripts.at(tally_.scripts++ % kHostileScripts.size()));
    request.set_time_limit_ms(500);
    request.set_max_output_bytes(1 << 20);
    const absl::StatusOr<v1::RunResponse> run = client.Run(request);
    if (IsOverQuota(run.status())) {
      ++tally_.over_quota;
      absl::SleepFor(kPause * 5);
    } else if (absl::IsUnavailable(run.status())) {
      ++tally_.lost_scripts;
    } else if (absl::IsUnauthenticated(run.status())) {
      // The reload has withdrawn the token.
      absl::SleepFor(kPause);
    } else {
      CHECK_OK(run);
      CHECK_NE(run->result().reason(), v1::END_REASON_FINISHED) << request.script().source();
    }
  } while (!stop.stop_requested());
}

void HostileTeam::AbuseLoops(const std::stop_token& stop) const {
  const Client client = Connect(token_);
  const Client impostor = Connect(token_ + "-guessed");
  // False once the reload has withdrawn the token.
  const auto is_welcome = [](const absl::Status& status) {
    CHECK(status.ok() || IsOverQuota(status) || absl::IsUnauthenticated(status)) << status;
    return !absl::IsUnauthenticated(status);
  };
  // The reload can stop this identity between a bomb's end and its deletion.
  const v1::ListLoopsResponse left = client.ListLoops({}).value_or(v1::ListLoopsResponse());
  for (const v1::Loop& loop : left.loops()) {
    if (!is_welcome(client.DeleteLoop(loop.id()))) return;
  }
  v1::RunRequest large;
  large.mutable_script()->set_source(std::string(8 << 20, ';'));
  do {
    CHECK(absl::IsUnauthenticated(impostor.Run(large).status()));
    ++tally_.wrong_tokens;

    absl::StatusOr<v1::Loop> loop;
    while ((loop = client.CreateLoop(Bomb())).ok()) continue;
    const absl::StatusOr<v1::ListLoopsResponse> own = client.ListLoops({});
    if (!is_welcome(loop.status()) || !is_welcome(own.status())) return;
    ++tally_.over_quota;
    CHECK_LE(own->loops_size(), 50);

    v1::AdvanceRequest advance;
    advance.set_loop_id(own->loops(0).id());
    std::string ending;
    const absl::Status advanced = client.Advance(advance, [&](const v1::AdvanceResponse& part) {
      absl::SleepFor(kPause);
      ending = part.stop().loop().result().message();
      return true;
    });
    if (!is_welcome(advanced) || !is_welcome(client.DeleteLoop(advance.loop_id()))) return;
    CHECK(absl::StrContains(ending, "--quota-loop-memory-bytes")) << ending << advanced;
    ++tally_.bombs;
    absl::SleepFor(kPause * 5);
  } while (!stop.stop_requested());
}

}  // namespace tickwise::tests
