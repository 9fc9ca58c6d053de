#include "base/subprocess.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "base/scratch_folder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::base {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using End = SubprocessResult::End;

SubprocessOptions Shell(const std::string& line) { return {.argv = {"/bin/sh", "-c", line}}; }

TEST(SubprocessTest, KeepsBothStreamsAndTheExitCode) {
  SubprocessOptions options = Shell("echo $WORD; echo two >&2; exit 3");
  options.env["WORD"] = "one";
  const SubprocessResult result = RunSubprocess(options).value();
  EXPECT_EQ(result.out, "one\n");
  EXPECT_EQ(result.err, "two\n");
  EXPECT_EQ(result.DescribeEnd(), "exited with 3");
}

TEST(SubprocessTest, TellsASignalFromAnExit) {
  const SubprocessResult result = RunSubprocess(Shell("kill -KILL $$")).value();
  EXPECT_EQ(result.end, End::kSignalled);
  EXPECT_EQ(result.code, 9);
}

TEST(SubprocessTest, CapsAFloodOfOutput) {
  SubprocessOptions options = Shell("yes");
  options.max_output_bytes = 100;
  const SubprocessResult result = RunSubprocess(options).value();
  EXPECT_EQ(result.end, End::kOutputLimit);
  EXPECT_EQ(result.out.size(), 100);
}

TEST(SubprocessTest, GivesUpAtTheTimeoutOrWhenInterrupted) {
  SubprocessOptions options = Shell("sleep 600");
  options.timeout = absl::ZeroDuration();
  EXPECT_EQ(RunSubprocess(options)->end, End::kTimedOut);
  options.interrupted = [] { return true; };
  EXPECT_EQ(RunSubprocess(options)->end, End::kInterrupted);
}

TEST(SubprocessTest, EndsWhatTheChildLeftRunning) {
  const ScratchFolder folder = ScratchFolder::Create().value();
  const std::string lock = (folder.path() / "lock").string();
  // The grandchild holds the lock for as long as it lives.
  const SubprocessOptions parent = Shell(absl::StrCat("exec 9>", lock, "; flock 9; sleep 600 &"));
  ASSERT_EQ(RunSubprocess(parent)->DescribeEnd(), "exited with 0");
  EXPECT_EQ(RunSubprocess({.argv = {"flock", lock, "true"}})->DescribeEnd(), "exited with 0");
}

TEST(SubprocessTest, NamesACommandThatIsMissing) {
  EXPECT_THAT(RunSubprocess({.argv = {"no-such-command"}}).status().message(),
              HasSubstr("cannot run no-such-command"));
}

TEST(SubprocessTest, TheShellLeavesTheArgumentAlone) {
  EXPECT_EQ(RunSubprocess({.argv = ShellCommand("printf '%s'", "a  $(b) \"c")})->out,
            "a  $(b) \"c");
}

TEST(SubprocessTest, SplitsOutputIntoLines) {
  EXPECT_THAT(OutputLines(""), ElementsAre());
  EXPECT_THAT(OutputLines("\n"), ElementsAre(""));
  EXPECT_THAT(OutputLines("a\r\n\nb"), ElementsAre("a", "", "b"));
}

}  // namespace
}  // namespace tickwise::base
