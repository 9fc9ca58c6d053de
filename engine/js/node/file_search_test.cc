// A search through a script's fs calls, with and without its shortcuts.

#include <map>
#include <string>
#include <vector>

#include "engine/explore/check.h"
#include "engine/explore/explore.h"
#include "engine/explore/prove.h"
#include "engine/js/node/script_testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine {
namespace {

struct FileSearch {
  std::map<std::vector<std::string>, int64_t> stalls;
  Exploration result;
};

FileSearch SearchFileCalls(const std::string& calls, bool takes_shortcuts = true) {
  const auto subject = SubjectOf(
      OneFile("const fs = require('fs'), say = (text) => () => console.log(text);" + calls));
  FileSearch search;
  search.result = *Explore(*subject, {.takes_shortcuts = takes_shortcuts}, [&](const Order& order) {
    search.stalls[order.lines] = order.stall.count();
  });
  return search;
}

TEST(FileSearchTest, ShortcutsChangeNoOrderOrStall) {
  for (const char* calls : {
           "fs.readFile(__filename, say('a')); fs.promises.readFile(__filename).then(say('b'));",
           "fs.readFile(__filename, say('a')); fs.readFile('/tmp/none/a', say('missing'));",
           "fs.readFile(__filename, say('a')); fs.writeFile('/tmp/new', 'x', say('written'));",
           "fs.readFile(__filename, say('a')); setTimeout(say('timer'), 2);",
           "fs.readFile(__filename, say('a')); setImmediate(say('unref')).unref();",
           R"js(fs.writeFileSync('/tmp/a', 'old');
                fs.writeFile('/tmp/a', 'new', () => {});
                fs.stat('/tmp', () => console.log(fs.readFileSync('/tmp/a', 'utf8')));)js",
           R"js(fs.writeFileSync('/tmp/a', 'old');
                fs.writeFile('/tmp/a', 'new', () => {});
                setImmediate(() => setImmediate(() =>
                  console.log(fs.readFileSync('/tmp/a', 'utf8'))));)js",
           R"js(const { port1, port2 } = new MessageChannel();
                port1.once('message', say('message'));
                fs.readFile(__filename, say('a'));
                setImmediate(() => port2.postMessage(1));)js",
       }) {
    const FileSearch plain = SearchFileCalls(calls, /*takes_shortcuts=*/false);
    const FileSearch search = SearchFileCalls(calls);
    EXPECT_EQ(search.stalls, plain.stalls) << calls;
    EXPECT_THAT(search.result.causes, testing::UnorderedElementsAreArray(plain.result.causes))
        << calls;
  }
}

TEST(FileSearchTest, ProvesReadsSideBySideUnderMochasTimeLimit) {
  const auto subject = SubjectOf(OneFile(R"js(
    const { readFile } = require('fs/promises');
    it('reads', () => Promise.all([1, 2, 3, 4].map(() => readFile(__filename))));)js"));
  const auto proof = Prove(*subject, {.max_paths = 5000}, /*mocha_timeout=*/Millis(2000));
  EXPECT_EQ(proof->verdict, ProofVerdict::kProved) << proof->tests[0].reason;
}

TEST(FileSearchTest, AFlakyTestLeavesThoseReadsProved) {
  const std::string reads = R"js(
    it('reads', () => Promise.all([1, 2, 3].map(() => require('fs').promises.readFile(__filename))));)js";
  const std::string flaky = R"js(
    it('is flaky', (done) => {
      let read = false;
      require('fs').readFile(__filename, () => (read = true));
      setTimeout(() => done(read ? null : new Error('late')), 50);
    });)js";
  for (const std::string& source : {reads + flaky, flaky + reads}) {
    const auto proof = Prove(*SubjectOf(OneFile(source)), {.max_paths = 2000}, Millis(2000));
    ASSERT_EQ(proof->tests.size(), 2);
    for (const TestProof& test : proof->tests) {
      EXPECT_EQ(test.verdict, test.name == "reads" ? ProofVerdict::kProved : ProofVerdict::kRefuted)
          << source << test.reason;
    }
  }
}

constexpr const char* kOpenFile = R"js(
  fs.writeFileSync('/tmp/a', 'ab');
  const fd = fs.openSync('/tmp/a', 'r+'), buffer = Buffer.from('--');)js";

TEST(FileSearchTest, TouchingWhatACallInFlightUsesIsAGap) {
  for (const auto& [calls, cause] : std::map<std::string, std::string>{
           {"fs.read(fd, buffer, 0, 2, 0, () => {}); console.log(`${buffer}`);",
            "looks at a Buffer"},
           {"fs.write(fd, buffer, () => {}); buffer[0] = 65;", "changes a Buffer"},
           {"fs.writeFile('/tmp/b', buffer, () => {}); setImmediate(() => buffer[0] = 65);",
            "changes a Buffer"},
           {"fs.read(fd, buffer, 0, 2, 0, () => {}); fs.closeSync(fd);", "at the same time"},
           {"fs.close(fd, () => {}); fs.fstat(fd, () => {});", "at the same time"},
       }) {
    EXPECT_THAT(SearchFileCalls(kOpenFile + calls).result.causes,
                testing::Contains(testing::HasSubstr(cause)))
        << calls;
  }
}

TEST(FileSearchTest, ABufferThatIsLeftAloneIsOnlyAnAssumption) {
  const Exploration result =
      SearchFileCalls(kOpenFile + std::string("fs.read(fd, buffer, 0, 2, 0, () => "
                                              "fs.write(fd, buffer, () => fs.closeSync(fd)));"))
          .result;
  EXPECT_TRUE(result.complete);
  EXPECT_THAT(result.assumptions,
              testing::ElementsAre(testing::HasSubstr("leaves a Buffer alone")));
}

// Node 24 prints this.
TEST(FileSearchTest, AReadLaterInAPollCanShowInAnEarlierCallback) {
  const auto subject =
      SubjectOf(OneFile(std::string("const fs = require('fs');") + kOpenFile + R"js(
    fs.stat('/tmp/a', () => console.log(`${buffer}`));
    fs.read(fd, buffer, 0, 2, 0, () => console.log('read'));)js"));
  EXPECT_EQ(Check(*subject, {{"--", "read"}, 0}, {})->verdict, Judgement::Verdict::kPossible);
}

TEST(FileSearchTest, ManyGapsDoNotHideASpentBudget) {
  const Exploration result = Search(R"js(
    for (let i = 0; i < 10; i++) require('fs').existsSync(`/etc/${i}`);
    for (let i = 8; i > 0; i--) setTimeout(() => {}, 10 * i);)js");
  EXPECT_GT(result.causes.size(), 8);
  EXPECT_THAT(result.causes, testing::Contains(testing::HasSubstr("budget of 200 paths")));
}

TEST(FileSearchTest, TellsApartTwoCallsFromOneLine) {
  const auto subject =
      SubjectOf(OneFile("for (const i of [1, 2]) require('fs').stat('.', () => console.log(i));"));
  std::string reason;
  ASSERT_TRUE(Explore(*subject, {}, [&](const Order& order) { reason = order.reason; }).ok());
  EXPECT_EQ(reason, "if the I/O from line 1 finishes before an earlier one from there");
}

TEST(FileSearchTest, ReadsAndWritesSideBySideTakeFewPaths) {
  const FileSearch search = SearchFileCalls(R"js(
    fs.readFile(__filename, say('a'));
    fs.readFile(__filename, say('b'));
    fs.promises.readFile(__filename).then(say('c'));
    fs.writeFile('/tmp/new', 'x', say('d'));)js");
  EXPECT_TRUE(search.result.complete);
  EXPECT_EQ(search.result.orders, 24);
  EXPECT_LT(search.result.paths, 500);
}

}  // namespace
}  // namespace tickwise::engine
