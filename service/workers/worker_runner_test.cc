#include "service/workers/worker_runner.h"

#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/config.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "service/convert/errors.h"

namespace tickwise::service {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr double kShortLimitMs = 300;
constexpr double kAmpleLimitMs = 60'000;
// QuickJS never polls for an interrupt in here.
const std::string kEndlessNativeCall = "Array.prototype.indexOf.call({length: 2 ** 53 - 1}, 1);";
// Enough to be sent at once, which tells a test that the script is running.
const std::string kLongPrint = "console.log('x'.repeat(1 << 17));";

std::vector<pid_t> ChildProcesses() {
  std::vector<pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::ifstream stat(entry.path() / "stat");
    pid_t pid = 0;
    pid_t parent = 0;
    std::string name;
    std::string state;
    if (stat >> pid >> name >> state >> parent && parent == getpid()) children.push_back(pid);
  }
  return children;
}

bool IsPaused(pid_t process) {
  std::string pid;
  std::string name;
  std::string state;
  std::ifstream("/proc/" + std::to_string(process) + "/stat") >> pid >> name >> state;
  return state == "T";
}

// Leaves it for its owner to collect.
void AwaitExit(pid_t child) {
  siginfo_t info{};
  ASSERT_EQ(waitid(P_PID, child, &info, WEXITED | WNOWAIT), 0);
}

class WorkerRunnerTest : public testing::Test {
 protected:
  struct Ran {
    absl::Status status;
    std::string output;
    v1::RunResult result;
  };

  static v1::RunRequest Request(const std::string& source, double limit_ms = kAmpleLimitMs) {
    v1::RunRequest request;
    request.mutable_script()->set_source(source);
    request.set_time_limit_ms(limit_ms);
    return request;
  }

  Ran Run(const v1::RunRequest& request, const std::function<void()>& on_message = [] {}) {
    Ran ran;
    ran.status = runner_->Run(request, call_, [&](const v1::RunResponse& response) {
      for (const v1::Output& output : response.output()) ran.output += output.text();
      ran.result = response.result();
      on_message();
      return true;
    });
    return ran;
  }

  void ExpectStillServes() { EXPECT_EQ(Run(Request("console.log(6 * 7)")).output, "42\n"); }

  std::unique_ptr<OrderRunner> runner_ = MakeWorkerRunner();
  OrderCall call_;
};

TEST_F(WorkerRunnerTest, OneWorkerServesScriptsInTurnAndSharesNothingBetweenThem) {
  Run(Request("globalThis.secret = 1"));
  const std::vector<pid_t> workers = ChildProcesses();

  EXPECT_EQ(Run(Request("console.log(typeof secret)")).output, "undefined\n");
  EXPECT_THAT(workers, SizeIs(1));
  EXPECT_EQ(ChildProcesses(), workers);
  runner_.reset();
  EXPECT_THAT(ChildProcesses(), IsEmpty());
}

TEST_F(WorkerRunnerTest, ALargeServerStillReusesItsWorkers) {
  const std::string ballast(200 << 20, 'x');

  ExpectStillServes();

  EXPECT_THAT(ChildProcesses(), SizeIs(1)) << ballast.back();
}

TEST_F(WorkerRunnerTest, ARefusalKeepsItsField) {
  v1::RunRequest request = Request("");
  request.set_profile("node7");

  const absl::Status status = Run(request).status;

  EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument);
  EXPECT_EQ(status.GetPayload(kFieldPayload), "profile");
}

TEST_F(WorkerRunnerTest, EndlessScriptsEndAtTheTimeLimit) {
  for (const std::string& source :
       std::vector<std::string>{"for (;;);", "for (;;) new Promise(() => { for (;;); });",
                                "/(a*)*b/.test('a'.repeat(99));", kEndlessNativeCall}) {
    const Ran ran = Run(Request(source, kShortLimitMs));

    EXPECT_EQ(ran.result.reason(), v1::END_REASON_TIME_LIMIT) << source << ran.status;
    EXPECT_EQ(ran.result.message(), "the time limit of 300ms was reached");
    ExpectStillServes();
  }
}

TEST_F(WorkerRunnerTest, AStuckScriptKeepsWhatItPrinted) {
  EXPECT_EQ(Run(Request("console.log('before');" + kEndlessNativeCall, 1000)).output, "before\n");
}

TEST_F(WorkerRunnerTest, AStuckScriptEndsAtTheCallsDeadline) {
  ExpectStillServes();
  call_.deadline = absl::Now() + absl::Seconds(1);

  EXPECT_THAT(Run(Request(kEndlessNativeCall)).result.message(), HasSubstr("deadline"));
}

TEST_F(WorkerRunnerTest, AStuckSearchIsIncompleteAndAStuckCheckUnknown) {
  v1::ExploreRequest explore;
  explore.mutable_script()->set_source(kEndlessNativeCall);
  explore.mutable_limits()->set_time_limit_ms(kShortLimitMs);
  v1::CheckRequest check;
  *check.mutable_script() = explore.script();
  *check.mutable_limits() = explore.limits();

  v1::Exploration exploration;
  const absl::Status status = runner_->Explore(explore, call_, [&](const auto& response) {
    exploration = response.result();
    return true;
  });
  const absl::StatusOr<v1::CheckResponse> judgement = runner_->Check(check, call_);

  EXPECT_EQ(status, absl::OkStatus());
  EXPECT_FALSE(exploration.complete());
  EXPECT_THAT(exploration.causes(), Contains(HasSubstr("time limit")));
  ASSERT_TRUE(judgement.ok()) << judgement.status();
  EXPECT_EQ(judgement->verdict(), v1::VERDICT_UNKNOWN);
  EXPECT_THAT(judgement->reason(), HasSubstr("time limit"));
}

TEST_F(WorkerRunnerTest, DeepRecursionIsAnErrorOfTheScript) {
  for (const char* source : {"(function down() { down(); })();", "JSON.parse('['.repeat(1e6));",
                             "let a = []; for (let i = 0; i < 1e5; i++) a = [a]; `${a}`;"}) {
    const Ran ran = Run(Request(source));

    EXPECT_EQ(ran.result.reason(), v1::END_REASON_FATAL_ERROR) << source << ran.status;
    EXPECT_THAT(ran.output, HasSubstr("stack")) << source;
  }
}

TEST_F(WorkerRunnerTest, AMemoryBombEndsAtTheLimit) {
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
  GTEST_SKIP() << "ASan's allocator aborts at a limit on address space";
#endif
  call_.limits.max_worker_memory_bytes = 64 << 20;
  for (const char* source :
       {"for (const all = []; ; ) all.push(new Uint8Array(1 << 20));",
        "for (const all = []; ; ) all.push({});", "for (;;) setTimeout(console.log, 1000);"}) {
    const Ran ran = Run(Request(source));

    EXPECT_EQ(ran.result.reason(), v1::END_REASON_RESOURCE_LIMIT) << source << ran.status;
    EXPECT_THAT(ran.result.message(), HasSubstr("--max-worker-memory-bytes is 67108864")) << source;
    ExpectStillServes();
  }
  EXPECT_EQ(Run(Request("console.log('before'); new Uint8Array(1e8);")).output, "before\n");
}

TEST_F(WorkerRunnerTest, NoWorkerServesTwoIdentities) {
  for (const char* identity : {"red", "blue", "red", "blue"}) {
    call_.identity = identity;
    ExpectStillServes();
  }

  EXPECT_THAT(ChildProcesses(), SizeIs(2));
}

TEST_F(WorkerRunnerTest, ScriptsBeyondTheCoresArePausedAndCanBeCancelled) {
  constexpr int kSpinners = 5;
  runner_ = MakeWorkerRunner({.cores = 1});
  std::atomic<bool> cancelled = false;
  call_.cancelled = [&cancelled] { return cancelled.load(); };
  std::vector<std::jthread> callers;
  // In turn, so that the last finds the others there.
  for (int i = 0; i < kSpinners; ++i) {
    absl::Notification spinning;
    callers.emplace_back([&] {
      bool began = false;
      const Ran ran = Run(Request(kLongPrint + "for (;;);"), [&] {
        if (!std::exchange(began, true)) spinning.Notify();
      });
      EXPECT_EQ(ran.status.code(), absl::StatusCode::kCancelled);
    });
    spinning.WaitForNotification();
  }

  // A signal takes a moment, and the turns move on meanwhile.
  int paused = 0;
  for (const absl::Time give_up = absl::Now() + absl::Seconds(50);
       paused < kSpinners - 2 && absl::Now() < give_up;) {
    paused = static_cast<int>(std::ranges::count_if(ChildProcesses(), IsPaused));
  }
  EXPECT_GE(paused, kSpinners - 2);
  const std::vector<pid_t> workers = ChildProcesses();
  EXPECT_THAT(workers, SizeIs(kSpinners + 1)) << "one is a spare";
  const OrderCall newcomer{.identity = "newcomer"};
  EXPECT_TRUE(runner_->Run(Request(""), newcomer, [](const auto&) { return true; }).ok());
  EXPECT_EQ(ChildProcesses(), workers);
  cancelled = true;
}

TEST_F(WorkerRunnerTest, ProgramsThatShareACoreEachEndAtTheirTimeLimit) {
  runner_ = MakeWorkerRunner({.cores = 1});
  v1::RunRequest request;
  request.set_time_limit_ms(kShortLimitMs);
  request.set_max_callbacks(1'000'000'000);
  request.mutable_program()->add_main()->mutable_set_interval();
  std::vector<std::jthread> callers;
  for (int i = 0; i < 4; ++i) {
    callers.emplace_back(
        [&] { EXPECT_EQ(Run(request).result.reason(), v1::END_REASON_TIME_LIMIT); });
  }
}

TEST_F(WorkerRunnerTest, WithoutSeccompTheErrorNamesTheWayOutAndThatWorks) {
  // A filter holds only for this thread and its children, to which the kernel then seems to lack
  // it.
  std::jthread([this] {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1,
                     scmp_arg_cmp{0, SCMP_CMP_EQ, PR_SET_SECCOMP, 0});
    ASSERT_EQ(seccomp_load(filter), 0);
    seccomp_release(filter);

    const absl::Status refusal = Run(Request("")).status;
    EXPECT_THAT(refusal.message(), HasSubstr("has no seccomp filters"));
    EXPECT_THAT(refusal.message(), HasSubstr("TICKWISE_ALLOW_UNCONFINED=1"));

    setenv("TICKWISE_ALLOW_UNCONFINED", "1", /*replace=*/1);
    runner_ = MakeWorkerRunner();
    unsetenv("TICKWISE_ALLOW_UNCONFINED");
    ExpectStillServes();
  }).join();
}

TEST_F(WorkerRunnerTest, AFloodOfOutputEndsAtTheLimit) {
  v1::RunRequest request = Request("for (;;) console.log('x'.repeat(1000));");
  request.set_max_output_bytes(4 << 20);

  const Ran ran = Run(request);

  EXPECT_EQ(ran.result.reason(), v1::END_REASON_RESOURCE_LIMIT);
  EXPECT_THAT(ran.result.message(), HasSubstr("output"));
  EXPECT_NEAR(ran.output.size(), 4 << 20, 1001);
}

TEST_F(WorkerRunnerTest, AStuckScriptWithAStalledReaderHoldsUpNobodyAndRunsOutOfCpu) {
  absl::Notification stalled;
  absl::Notification resume;
  Ran ran;
  std::jthread client([&] {
    ran = Run(Request(kLongPrint + kEndlessNativeCall, kShortLimitMs), [&] {
      if (!stalled.HasBeenNotified()) stalled.Notify();
      resume.WaitForNotification();
    });
  });
  stalled.WaitForNotification();
  const pid_t stuck = ChildProcesses().at(0);

  ExpectStillServes();
  AwaitExit(stuck);
  resume.Notify();
  client.join();

  EXPECT_EQ(ran.result.reason(), v1::END_REASON_TIME_LIMIT);
}

TEST_F(WorkerRunnerTest, CancellingKillsTheWorker) {
  bool running = false;
  call_.cancelled = [&running] { return running; };

  const Ran ran = Run(Request(kLongPrint + kEndlessNativeCall), [&running] { running = true; });

  EXPECT_EQ(ran.status.code(), absl::StatusCode::kCancelled);
  EXPECT_THAT(ChildProcesses(), IsEmpty());
}

TEST_F(WorkerRunnerTest, AWorkerThatDiesIsReplaced) {
  const Ran ran =
      Run(Request(kLongPrint + kEndlessNativeCall), [] { kill(ChildProcesses().at(0), SIGKILL); });
  EXPECT_EQ(ran.status.code(), absl::StatusCode::kUnavailable);
  ExpectStillServes();

  const pid_t idle = ChildProcesses().at(0);
  kill(idle, SIGKILL);
  AwaitExit(idle);
  ExpectStillServes();
}

TEST_F(WorkerRunnerTest, AWorkerOutlivesTheThreadThatStartedIt) {
  std::jthread([this] { ExpectStillServes(); }).join();
  const std::vector<pid_t> workers = ChildProcesses();

  ExpectStillServes();

  EXPECT_EQ(ChildProcesses(), workers);
}

TEST_F(WorkerRunnerTest, AStuckWorkerDiesWithAServerThatIsKilled) {
  // The orphan becomes our child, so that we can see how it ended.
  ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  const pid_t server = fork();
  if (server == 0) {
    Run(Request(kLongPrint + kEndlessNativeCall), [] { raise(SIGKILL); });
    _exit(0);
  }
  ASSERT_EQ(waitpid(server, nullptr, 0), server);

  int status = 0;
  ASSERT_GT(wait(&status), 0);

  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) << status;
}

}  // namespace
}  // namespace tickwise::service
