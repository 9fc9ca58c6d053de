#include "cli/timeline_runs.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "clients/cpp/describe.h"
#include "clients/cpp/output.h"

namespace tickwise::cli {
namespace {

// Lower than `run`'s, so that an endless script still gives a page that opens.
constexpr uint64_t kPageCallbacks = 50'000;
constexpr uint64_t kPageOutputBytes = 8 << 20;
// Of one side's traces as Protobuf; they are about four times as large in the page.
constexpr size_t kMaxTraceBytes = 4 << 20;
constexpr uint32_t kUsualMochaTimeoutMs = 2000;

void TakeOutcome(const v1::RunResponse& run, v1::Order& order) {
  for (std::string& line : OutputLines(run)) order.add_lines(std::move(line));
  order.set_exit_code(run.result().exit_code());
}

// Fails if there is nothing to draw.
absl::StatusOr<TracedOrder> TraceRun(const Client& client, const v1::RunRequest& request) {
  ASSIGN_OR_RETURN(v1::RunResponse run, client.Run(request));
  if (run.events().empty() || run.result().reason() == v1::END_REASON_INVALID_SOURCE) {
    return absl::InvalidArgumentError(run.result().message());
  }
  TracedOrder traced = {.explored = false};
  traced.order.set_witness(request.witness());
  TakeOutcome(run, traced.order);
  traced.run = std::move(run);
  return traced;
}

absl::StatusOr<TracedOrder> TraceWitness(const Client& client, v1::RunRequest request,
                                         const std::string& witness) {
  request.set_witness(witness);
  return TraceRun(client, request);
}

// Gives its run to the listed order that `is_same`, or else lists it first. Returns its index.
size_t PlaceRun(TracedOrder traced, const auto& is_same, TimelineSide& side) {
  const auto same = std::ranges::find_if(side.orders, is_same, &TracedOrder::order);
  if (same == side.orders.end()) {
    side.orders.insert(side.orders.begin(), std::move(traced));
    ++side.usual;
    return 0;
  }
  same->run = std::move(traced.run);
  return same - side.orders.begin();
}

void PlaceUsualRun(TracedOrder usual, TimelineSide& side) {
  const bool is_whole = EndedByItself(usual.run->result());
  // An order's conditions are placed by the steps of its own witness.
  const auto is_same = [is_whole, outcome = usual.order](const v1::Order& order) {
    return is_whole && order.conditions().empty() && HaveSameOutcome(order, outcome);
  };
  side.opening = side.usual = PlaceRun(std::move(usual), is_same, side);
}

// Traces the listed orders that have no run, until the page is full.
absl::Status TraceTheRest(const Client& client, v1::RunRequest request, TimelineSide& side) {
  const absl::Time deadline = absl::Now() + absl::Milliseconds(request.time_limit_ms());
  size_t bytes = 0;
  for (const TracedOrder& each : side.orders) bytes += each.run ? each.run->ByteSizeLong() : 0;
  for (TracedOrder& each : side.orders) {
    if (bytes > kMaxTraceBytes || absl::Now() > deadline) break;
    if (each.run || each.order.witness().empty()) continue;
    request.set_witness(each.order.witness());
    ASSIGN_OR_RETURN(v1::RunResponse run, client.Run(request));
    bytes += run.ByteSizeLong();
    if (!run.events().empty()) each.run = std::move(run);
  }
  return absl::OkStatus();
}

}  // namespace

bool HaveSameOutcome(const v1::Order& a, const v1::Order& b) {
  return a.exit_code() == b.exit_code() && std::ranges::equal(a.lines(), b.lines());
}

v1::RunRequest PageRunRequest(const files::SubjectMessage& subject, const std::string& profile,
                              uint64_t max_callbacks, double time_limit_ms) {
  v1::RunRequest request;
  files::SetSubject(subject, request);
  request.set_profile(profile);
  request.set_include_queues(true);
  request.set_max_callbacks(max_callbacks == 0 ? kPageCallbacks : max_callbacks);
  request.set_max_output_bytes(kPageOutputBytes);
  request.set_time_limit_ms(time_limit_ms);
  return request;
}

absl::StatusOr<TimelineSide> GatherOrders(const Client& client, v1::RunRequest usual,
                                          const v1::ExploreRequest& search,
                                          const std::optional<std::string>& witness) {
  TimelineSide side = {.profile = usual.profile()};
  std::optional<TracedOrder> given;
  if (witness) {
    ASSIGN_OR_RETURN(given, TraceWitness(client, usual, *witness));
    // The witness is from a proof. A search would run the file without Mocha.
    if (given->run->runner() == v1::TEST_RUNNER_MOCHA && !given->run->tests().empty()) {
      side.kind = TimelineSide::Kind::kFailures;
      usual.set_mocha_timeout_ms(kUsualMochaTimeoutMs);
    }
  }
  ASSIGN_OR_RETURN(TracedOrder plain, TraceRun(client, usual));
  if (side.kind == TimelineSide::Kind::kSearch) {
    ASSIGN_OR_RETURN(v1::ExploreResponse found, client.Explore(search));
    side.search = found.result();
    for (v1::Order& order : *found.mutable_orders()) side.orders.push_back({std::move(order)});
  }
  PlaceUsualRun(std::move(plain), side);
  if (given) {
    // Another witness of a listed outcome stands apart: its stall and reason need not be the same.
    const auto is_same = [&](const v1::Order& order) { return order.witness() == *witness; };
    side.opening = PlaceRun(*std::move(given), is_same, side);
  }
  RETURN_IF_ERROR(TraceTheRest(client, std::move(usual), side));
  return side;
}

absl::StatusOr<TimelineSide> GatherFailures(const Client& client, v1::RunRequest usual,
                                            const v1::ProveRequest& request,
                                            const v1::ProveResponse& proof) {
  if (proof.runner() == v1::TEST_RUNNER_MOCHA) {
    usual.set_mocha_timeout_ms(request.has_mocha_timeout_ms() ? request.mocha_timeout_ms()
                                                              : kUsualMochaTimeoutMs);
  }
  TimelineSide side = {.kind = TimelineSide::Kind::kFailures, .profile = usual.profile()};
  ASSIGN_OR_RETURN(TracedOrder plain, TraceRun(client, usual));
  side.orders.push_back(std::move(plain));
  for (const v1::TestProof& test : proof.tests()) {
    if (test.verdict() != v1::PROOF_VERDICT_REFUTED) continue;
    side.orders.push_back({.order = test.counterexample(), .test = test.name()});
  }
  RETURN_IF_ERROR(TraceTheRest(client, std::move(usual), side));
  for (size_t index = side.orders.size() - 1; index > 0; --index) {
    TracedOrder& failure = side.orders[index];
    if (!failure.run) continue;
    TakeOutcome(*failure.run, failure.order);
    side.opening = index;
  }
  return side;
}

absl::StatusOr<TimelineSide> GatherHistory(const Client& client,
                                           const v1::ExportLoopResponse& loop) {
  v1::RunRequest request;
  *request.mutable_program() = loop.program();
  request.set_profile(loop.profile());
  request.set_include_queues(true);
  ASSIGN_OR_RETURN(TracedOrder history, TraceWitness(client, std::move(request), loop.witness()));
  TimelineSide side = {.kind = TimelineSide::Kind::kHistory, .profile = loop.profile()};
  side.orders.push_back(std::move(history));
  return side;
}

}  // namespace tickwise::cli
