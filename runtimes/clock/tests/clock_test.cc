// Virtual times are exact, so these tests hold on a busy machine. Where real time passes, they
// assert only that enough of it did.

#include "absl/time/clock.h"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/scratch_folder.h"
#include "runtimes/clock/clocked_run.h"

namespace tickwise::runtimes {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using End = ClockedRun::End;

std::string Node(const std::string& name = "node24") {
  const char* const runtimes = std::getenv("TICKWISE_RUNTIMES");
  return absl::StrCat(runtimes == nullptr ? "" : runtimes, "/", name, "/bin/node");
}

ClockedRunOptions Script(const std::string& source) { return {.argv = {Node(), "-e", source}}; }

ClockedRun Finish(const ClockedRunOptions& options) {
  absl::StatusOr<ClockedRun> run = RunOnClock(options);
  EXPECT_EQ(run.status(), absl::OkStatus());
  return std::move(run).value_or(ClockedRun{});
}

// Each script in cases/ asserts by itself.
class CaseTest : public testing::TestWithParam<std::tuple<std::string, std::string>> {};

TEST_P(CaseTest, Passes) {
  const auto& [node, name] = GetParam();
  const ClockedRun run =
      Finish({.argv = {Node(node), absl::StrCat("runtimes/clock/tests/cases/", name, ".cjs")}});
  EXPECT_EQ(run.out + run.err + run.hang, "checked\n");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.outside_parties, IsEmpty());
}

std::vector<std::string> CaseNames() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator("runtimes/clock/tests/cases")) {
    names.push_back(file.path().stem());
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Clock, CaseTest,
                         testing::Combine(testing::Values("node18", "node24"),
                                          testing::ValuesIn(CaseNames())),
                         [](const auto& test) {
                           return std::get<0>(test.param) + "_" + std::get<1>(test.param);
                         });

TEST(ClockedRunTest, GivesTheOutputTheExitCodeAndTheTime) {
  ClockedRunOptions options = Script(R"(
      console.log(process.env.A, process.cwd());
      setTimeout(() => { console.error('b'.repeat(1e6)); process.exitCode = 3; }, 86_400_000);)");
  options.env["A"] = "a";
  options.working_folder = "/";
  options.max_output_bytes = 10;
  const ClockedRun run = Finish(options);
  EXPECT_EQ(run.end, End::kExited);
  EXPECT_EQ(run.exit_code, 3);
  EXPECT_EQ(run.out, "a /\n");
  EXPECT_EQ(run.err, "bbbbbbbbbb");
  EXPECT_EQ(run.nodes, 1);
  EXPECT_EQ(absl::Trunc(run.virtual_time, absl::Milliseconds(1)), absl::Hours(24));
}

TEST(ClockedRunTest, GivesTheSignal) {
  const ClockedRun run = Finish({.argv = {"sh", "-c", "kill -USR2 $$"}});
  EXPECT_EQ(run.end, End::kSignaled);
  EXPECT_EQ(run.signal, SIGUSR2);
}

TEST(ClockedRunTest, SaysWhatCannotStart) {
  EXPECT_TRUE(absl::IsNotFound(RunOnClock({.argv = {"no-such-program"}}).status()));
  EXPECT_THAT(RunOnClock({.argv = {"true"}, .working_folder = "/no/such"}).status().message(),
              HasSubstr("cannot run true in /no/such"));
  EXPECT_TRUE(absl::IsInvalidArgument(RunOnClock({}).status()));
  const ClockedRun run = Finish({.argv = {"true"}});
  EXPECT_EQ(run.nodes, 0);
  EXPECT_THAT(run.why_no_node, HasSubstr("`true` started no Node"));
}

TEST(ClockedRunTest, OptionsReachEveryNodeOnce) {
  ClockedRunOptions options = Script(R"(
      for (const env of [process.env, {}, { NODE_OPTIONS: '--no-warnings' }]) {
        child_process.execFileSync(process.execPath, ['-p', 'process.env.NODE_OPTIONS'],
                                   { env, stdio: 'inherit' });
      })");
  options.node_options = "--title=a";
  EXPECT_EQ(Finish(options).out, "--title=a\n--title=a\n--title=a --no-warnings\n");
}

TEST(HangTest, WaitingForNothing) {
  ClockedRunOptions options = Script("net.createServer().listen(0, '127.0.0.1')");
  options.idle_limit = absl::Milliseconds(50);
  const ClockedRun run = Finish(options);
  EXPECT_EQ(run.end, End::kHung);
  EXPECT_THAT(run.hang, AllOf(HasSubstr("`node -e net."), HasSubstr("nothing left")));
}

TEST(HangTest, AnIntervalThatIsNeverCleared) {
  const ClockedRun run = Finish(Script("setInterval(() => {}, 1000)"));
  EXPECT_EQ(run.end, End::kHung);
  EXPECT_THAT(run.hang, HasSubstr("still waiting for timers after 2h46m"));
}

TEST(HangTest, TheRealTimeLimitEndsTheRest) {
  const ClockedRun run =
      Finish({.argv = {"sleep", "1000"}, .real_time_limit = absl::Milliseconds(50)});
  EXPECT_EQ(run.end, End::kTimedOut);
}

// Prints its library and the id of a process that has left its session and its parent.
constexpr char kLeavesAnOrphan[] = "echo $LD_PRELOAD; (setsid sleep 1000 & echo $!);";

void ExpectNothingLeft(const ClockedRun& run) {
  const std::vector<std::string> lines = absl::StrSplit(run.out, '\n', absl::SkipEmpty());
  ASSERT_THAT(lines, ElementsAre(HasSubstr("clock.so"), testing::MatchesRegex("[0-9]+")));
  EXPECT_FALSE(std::filesystem::exists(std::filesystem::path(lines[0]).parent_path()));
  EXPECT_FALSE(std::filesystem::exists("/proc/" + lines[1]));
}

TEST(EndTest, NothingOutlivesTheCommand) {
  ExpectNothingLeft(Finish({.argv = {"sh", "-c", kLeavesAnOrphan}}));
}

TEST(EndTest, NothingOutlivesAnInterruption) {
  const absl::StatusOr<base::ScratchFolder> folder = base::ScratchFolder::Create();
  ASSERT_TRUE(folder.ok());
  const ClockedRun run = Finish({
      .argv = {"sh", "-c",
               absl::StrCat("trap '' INT TERM;", kLeavesAnOrphan, ">ready; sleep 1000")},
      .working_folder = folder->path(),
      .interrupted = [&] { return std::filesystem::exists(folder->path() / "ready"); },
  });
  EXPECT_EQ(run.end, End::kInterrupted);
  ExpectNothingLeft(run);
}

TEST(OutsideTest, ASleepingProcessKeepsRealTimeWhileItLives) {
  const ClockedRun run = Finish(Script(R"(
      const start = Date.now();
      const limit = setTimeout(() => console.log('too early'), 600_000);
      child_process.execFile('sleep', ['0.5'], () => {
        clearTimeout(limit);
        console.log(Date.now() - start >= 499);
        setTimeout(() => {}, 86_400_000);
      });)"));
  EXPECT_EQ(run.out, "true\n");
  EXPECT_THAT(run.outside_parties, ElementsAre("the process `sleep 0.5`"));
  EXPECT_GT(run.virtual_time, absl::Hours(24));
}

// The test plays a database that answers once the client's timer has fired.
ClockedRun AskOutsideServer(int listener, const std::string& address) {
  EXPECT_EQ(listen(listener, 1), 0);
  const std::future<void> server = std::async(std::launch::async, [listener] {
    const int client = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
    char question = 0;
    if (read(client, &question, 1) == 1) absl::SleepFor(absl::Milliseconds(100));
    close(client);
  });
  ClockedRun run = Finish(Script(absl::StrCat("const socket = net.connect(", address, ");", R"(
      const limit = setTimeout(() => console.log('too early'), 600_000);
      setTimeout(() => socket.write('?'), 20);
      const start = Date.now();
      socket.resume().on('close', () => {
        clearTimeout(limit);
        console.log(Date.now() - start >= 119);
        setTimeout(() => {}, 86_400_000);
      });)")));
  shutdown(listener, SHUT_RDWR);
  server.wait();
  close(listener);
  return run;
}

TEST(OutsideTest, AConnectionKeepsRealTimeWhileItIsOpen) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof(address);
  ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size), 0);
  const int port = ntohs(address.sin_port);

  const ClockedRun run = AskOutsideServer(listener, absl::StrCat(port, ", '127.0.0.1'"));
  EXPECT_EQ(run.out, "true\n");
  EXPECT_THAT(run.outside_parties, ElementsAre(absl::StrCat("a connection to 127.0.0.1:", port)));
}

TEST(OutsideTest, SoDoesAUnixSocket) {
  const absl::StatusOr<base::ScratchFolder> folder = base::ScratchFolder::CreateIn("/tmp");
  ASSERT_TRUE(folder.ok());
  const std::string path = folder->path() / "socket";
  const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), sizeof(address)), 0);

  const ClockedRun run = AskOutsideServer(listener, absl::StrCat("'", path, "'"));
  EXPECT_EQ(run.out, "true\n");
  EXPECT_THAT(run.outside_parties, ElementsAre(HasSubstr("a Unix socket of `clock_test")));
}

TEST(OutsideTest, UnderADebuggerWaitingIsRealAndStillExact) {
  const ClockedRun run = Finish({.argv = {Node(), "--inspect=127.0.0.1:0", "-e", R"(
      const start = Date.now();
      setTimeout(() => console.log(Date.now() - start), 1500);)"}});
  EXPECT_EQ(run.out, "1500\n");
  EXPECT_THAT(run.outside_parties, ElementsAre("a debugger"));
  EXPECT_GE(run.real_time, absl::Milliseconds(1500));
}

TEST(SideBySideTest, RunsInPrivateNetworksCanListenOnOnePort) {
  if (!CanHavePrivateNetwork()) GTEST_SKIP() << "this system allows no network namespace";
  const absl::StatusOr<base::ScratchFolder> folder = base::ScratchFolder::Create();
  ASSERT_TRUE(folder.ok());
  // Each keeps the port until both have it.
  ClockedRunOptions options = Script(R"(
      const server = net.createServer((socket) => socket.end()).listen(4000, '127.0.0.1', () => {
        fs.writeFileSync(`${process.pid}`, '');
        while (fs.readdirSync('.').length < 2);
        net.connect(4000, '127.0.0.1').on('close', () => server.close(() => console.log('ok')));
      });)");
  options.working_folder = folder->path();
  options.private_network = true;
  options.real_time_limit = absl::Seconds(100);
  std::future<ClockedRun> other = std::async(std::launch::async, Finish, options);
  EXPECT_EQ(Finish(options).out, "ok\n");
  EXPECT_EQ(other.get().out, "ok\n");
}

}  // namespace
}  // namespace tickwise::runtimes
