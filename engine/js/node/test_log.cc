#include "engine/js/node/test_log.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_split.h"
#include "base/modules/module_resolver.h"
#include "base/text.h"
#include "engine/js/node/node_guest.h"

namespace tickwise::engine {
namespace {

constexpr size_t kLongestMessage = 4000;
constexpr size_t kLongestName = 1000;
constexpr size_t kMostTests = 10'000;
constexpr int kGreatestExitCode = 255;

// The innermost line of the user's, or else of a package.
Site SiteOfStack(const Sources& sources, std::string_view stack) {
  Site in_package = kNoSite;
  for (const std::string_view frame : absl::StrSplit(stack, '\n')) {
    const Site site = frame.starts_with("    at ") ? sources.SiteOfFrame(frame) : kNoSite;
    if (site != kNoSite && !base::IsInNodeModules(frame)) return site;
    if (in_package == kNoSite) in_package = site;
  }
  return in_package;
}

// The call has a message and a stack, from `first` on.
Failure FailureOf(NodeGuest& guest, const NativeCall& call, size_t first, Site fallback) {
  Failure failure{.message = base::ToUtf8(call.String(first), kLongestMessage)};
  Site site = SiteOfStack(guest.sources(), call.String(first + 1));
  if (site == kNoSite) site = fallback;
  if (site == kNoSite) return failure;
  SourceLocation location = guest.sources().Locate(site);
  failure.file = std::move(location.file);
  failure.line = location.line;
  return failure;
}

// The callback in which a search gave up a run goes on, with answers that mean nothing.
bool IsOver(NodeGuest& guest) { return guest.loop().world().abandoned() || guest.loop().stopped(); }

JSValue NoteError(NodeGuest& guest, const NativeCall& call) {
  if (!IsOver(guest)) guest.loop().set_error(FailureOf(guest, call, 0, kNoSite));
  return JS_UNDEFINED;
}

JSValue UseRunner(NodeGuest& guest, const NativeCall& call) {
  guest.test_log().runner = static_cast<TestRunner>(call.Int(0));
  return JS_UNDEFINED;
}

JSValue MochaTimeout(NodeGuest& guest, const NativeCall& call) {
  const std::optional<Millis> timeout = guest.test_log().mocha_timeout;
  return timeout ? JS_NewInt64(call.context, timeout->count()) : JS_UNDEFINED;
}

JSValue DeclareTest(NodeGuest& guest, const NativeCall& call) {
  std::vector<TestResult>& tests = guest.test_log().tests;
  if (tests.size() == kMostTests) {
    return guest.Stop(EndReason::kResourceLimit, "the file has more than 10000 tests");
  }
  std::string name = base::ToUtf8(call.String(0), kLongestName);
  const Site site = name.empty() ? kNoSite : guest.RunningSite(/*past_packages=*/true);
  tests.push_back({std::move(name), site});
  return JS_NewInt64(call.context, std::ssize(tests) - 1);
}

JSValue RecordTest(NodeGuest& guest, const NativeCall& call) {
  TestResult& test = guest.test_log().tests.at(call.Int(0));
  if (IsOver(guest) || test.state == TestResult::State::kFailed) return JS_UNDEFINED;
  test.state = static_cast<TestResult::State>(call.Int(1));
  test.sequence = guest.loop().event().sequence;
  if (test.state == TestResult::State::kFailed) test.failure = FailureOf(guest, call, 2, test.site);
  return JS_UNDEFINED;
}

JSValue EndTest(NodeGuest& guest, const NativeCall& call) {
  if (IsOver(guest)) return JS_UNDEFINED;
  guest.test_log().ended.push_back(call.Int(0));
  guest.loop().world().NoteTestEnd();
  return JS_UNDEFINED;
}

JSValue PendingWork(NodeGuest& guest, const NativeCall& call) {
  NodeLoop& node = guest.node();
  const uint64_t others = node.immediates().live_count() + node.io().count() +
                          node.ticks().count() + (node.ports().empty() ? 0 : 1);
  return guest.Pack(std::array{JS_NewUint32(call.context, node.timers().live_count()),
                               JS_NewUint32(call.context, others)});
}

JSValue PendingJobs(NodeGuest& guest, const NativeCall& call) {
  const JobQueue& jobs = guest.realm().jobs();
  int count = 0;
  for (const JobQueue::Job* job = nullptr; (job = jobs.After(job)) != nullptr;) ++count;
  return JS_NewInt32(call.context, count);
}

JSValue NoteTestStart(NodeGuest& guest, const NativeCall& /*call*/) {
  guest.test_log().latest_start = guest.loop().event().sequence;
  return JS_UNDEFINED;
}

JSValue ScheduledSinceTestStart(NodeGuest& guest, const NativeCall& call) {
  const Event& event = guest.loop().event();
  if (event.kind == CallbackKind::kMicrotask || event.callback.parent == 0) return JS_UNDEFINED;
  const auto start = static_cast<int64_t>(guest.test_log().latest_start);
  return JS_NewInt64(call.context, event.callback.parent - start);
}

JSValue StartStopwatch(NodeGuest& guest, const NativeCall& /*call*/) {
  guest.test_log().stopwatch = guest.node().ReadClock(Moment::Kind::kCall);
  return JS_UNDEFINED;
}

JSValue StopStopwatch(NodeGuest& guest, const NativeCall& call) {
  const std::optional<Time> start = std::exchange(guest.test_log().stopwatch, std::nullopt);
  const Time now = guest.node().ReadClock(Moment::Kind::kCall);
  const Millis limit(call.Int(0));
  const bool is_late =
      start && limit > Millis(0) && !guest.loop().world().AtMost(now, *start + limit);
  return JS_NewBool(call.context, is_late ? 1 : 0);
}

JSValue AssumeStallBelow(NodeGuest& guest, const NativeCall& call) {
  guest.loop().world().AssumeStallBelow(Millis(call.Int(0)), call.String(1));
  return JS_UNDEFINED;
}

JSValue IgnoresOutput(NodeGuest& guest, const NativeCall& call) {
  return JS_NewBool(call.context, guest.loop().world().IgnoresOutput() ? 1 : 0);
}

}  // namespace

void TestLog::WriteTo(RunResult& result) const {
  result.runner = runner;
  std::vector<bool> has_ended(tests.size());
  for (const size_t index : ended) {
    has_ended.at(index) = true;
    result.tests.push_back(tests[index]);
  }
  for (size_t index = 0; index < tests.size(); ++index) {
    if (!has_ended[index]) result.tests.push_back(tests[index]);
  }
  const auto failures = std::ranges::count(tests, TestResult::State::kFailed, &TestResult::state);
  if (failures == 0 || result.exit_code != 0) return;
  result.exit_code = runner == TestRunner::kMocha ? std::min<int>(failures, kGreatestExitCode) : 1;
}

void BindTestLog(JSContext* context, JSValue binding) {
  DefineNative<NodeGuest, NoteError>(context, binding, "noteError");
  DefineNative<NodeGuest, UseRunner>(context, binding, "useRunner");
  DefineNative<NodeGuest, MochaTimeout>(context, binding, "mochaTimeout");
  DefineNative<NodeGuest, DeclareTest>(context, binding, "declareTest");
  DefineNative<NodeGuest, RecordTest>(context, binding, "recordTest");
  DefineNative<NodeGuest, EndTest>(context, binding, "endTest");
  DefineNative<NodeGuest, PendingWork>(context, binding, "pendingWork");
  DefineNative<NodeGuest, PendingJobs>(context, binding, "pendingJobs");
  DefineNative<NodeGuest, NoteTestStart>(context, binding, "noteTestStart");
  DefineNative<NodeGuest, ScheduledSinceTestStart>(context, binding, "scheduledSinceTestStart");
  DefineNative<NodeGuest, StartStopwatch>(context, binding, "startStopwatch");
  DefineNative<NodeGuest, StopStopwatch>(context, binding, "stopStopwatch");
  DefineNative<NodeGuest, AssumeStallBelow>(context, binding, "assumeStallBelow");
  DefineNative<NodeGuest, IgnoresOutput>(context, binding, "ignoresOutput");
}

}  // namespace tickwise::engine
