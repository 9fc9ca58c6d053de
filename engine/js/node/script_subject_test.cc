// What no real Node can be asked: our refusals, guards and traces. What scripts print is
// compared with recordings in std_test/ and in the conformance tables.

#include "engine/js/node/script_subject.h"

#include <map>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "engine/js/node/script_testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(ScriptTest, RefusesAnEntryThatIsNotAmongTheFiles) {
  const Script script{.files = {{"a.js", ""}}, .entry = "b.js"};
  EXPECT_THAT(MakeScriptSubject(script, NodeProfiles().back()).status().message(),
              HasSubstr("b.js"));
}

TEST(ScriptTest, NothingPassesFromOneRunToTheNext) {
  for (int run = 0; run < 3; ++run) {
    const Transcript transcript = Transcribe(OneFile(R"js(
      const fs = require('fs');
      console.log(globalThis.left, [].left, fs.left, fs.existsSync('/tmp/left'));
      globalThis.left = Array.prototype.left = fs.left = 'x'.repeat(5000);
      fs.writeFileSync('/tmp/left', '');
      Promise.resolve().then(() => console.log('never'));
      process.exit(3);)js"));
    EXPECT_EQ(transcript.output, "undefined undefined undefined false\n");
    EXPECT_EQ(transcript.exit_code, 3);
  }
}

TEST(ScriptTest, SeesItsArgumentsEnvironmentAndLatency) {
  Script script = OneFile(R"js(
    console.log(process.argv[2], process.env.NAME);
    require('fs').readFile(__filename, () => console.log('read'));
    setTimeout(() => console.log('timer'), 10);)js");
  script.argv = {"first"};
  script.env = {{"NAME", "value"}};
  script.io_latency = Millis(20);
  EXPECT_EQ(Transcribe(script).output, "first value\ntimer\nread\n");
}

TEST(ScriptTest, LoadsFilesOfEveryFormat) {
  const Script script{
      .files = {{"test/main.js", R"js(
                  import { sep } from 'node:path';
                  import old, { named } from '../old.cjs';
                  import data from '../data.json' with { type: 'json' };
                  const { late } = await import('./late.js');
                  console.log(sep, old.folder, named, data.n, late);)js"},
                {"test/package.json", R"({"type": "module"})"},
                {"test/late.js", "export const late = import.meta.url.endsWith('/test/late.js');"},
                {"old.cjs",
                 "exports.named = require('./data').n; exports.folder = require('./common');"},
                {"common/index.js", "module.exports = 'index';"},
                {"data.json", "\xEF\xBB\xBF{\"n\": 7}"}},
      .entry = "test/main.js"};
  const Transcript transcript = Transcribe(script);
  EXPECT_EQ(transcript.output, "/ index 7 7 true\n") << transcript.message << transcript.errors;
}

TEST(ScriptTest, ModuleSyntaxInAPlainFileDependsOnTheProfile) {
  const Script script = OneFile("import 'fs';\nconsole.log(typeof require);");
  EXPECT_EQ(Transcribe(script, "node24").output, "undefined\n");
  EXPECT_THAT(Transcribe(script, "node18").message, HasSubstr(".mjs"));
  EXPECT_EQ(Transcribe(script, "node10").reason, EndReason::kInvalidSource);
}

TEST(ScriptTest, HowAFileWasSavedDoesNotMatter) {
  const std::string clean = "#!/usr/bin/env node\nconsole.log(`é\n`);\nsetImmediate(() => {});\n";
  const std::string saved = "\xEF\xBB\xBF" + absl::StrReplaceAll(clean, {{"\n", "\r\n"}});
  const Transcript transcript = Transcribe(OneFile(saved));
  EXPECT_EQ(transcript.output, "é\n\n");
  EXPECT_THAT(transcript.events, Contains("(anonymous) <1> line 4"));
  EXPECT_EQ(Transcribe(OneFile(absl::StrReplaceAll(clean, {{"\n", "\r"}}))).events,
            transcript.events);
  EXPECT_EQ(SubjectOf(OneFile(saved, "/a/b.js"))->Fingerprint(),
            SubjectOf(OneFile(clean))->Fingerprint());
  EXPECT_NE(SubjectOf(OneFile(clean + ";"))->Fingerprint(),
            SubjectOf(OneFile(clean))->Fingerprint());
}

TEST(ScriptTest, ASyntaxErrorNamesFileLineAndColumn) {
  const std::map<std::string, std::string> places = {{"let a = ;", "app.js:1:9: SyntaxError"},
                                                     {"\n  foo(1 2);", "app.js:2:9: SyntaxError"},
                                                     {"import 'fs';\nlet = = 1", "app.js:2:"},
                                                     {"-a ** 2", "app.js:1:"},
                                                     {"foo(() => {", "app.js:1:12: SyntaxError"}};
  for (const auto& [source, place] : places) {
    const Transcript transcript = Transcribe(OneFile(source));
    EXPECT_EQ(transcript.reason, EndReason::kInvalidSource);
    EXPECT_THAT(transcript.message, StartsWith(place));
  }
}

TEST(ScriptTest, EachEventHasTheLineAndTheEventThatScheduledIt) {
  const Transcript transcript =
      Transcribe({.files = {{"app.js", R"js(setTimeout(function timer() {
                                                        require('./lib').later();
                                                        queueMicrotask(function task() {});
                                                        Promise.resolve().then(function job() {});
                                                      });)js"},
                            {"lib.js", "exports.later = () => setImmediate(function soon() {});"}},
                  .entry = "app.js"});
  EXPECT_THAT(transcript.events, ElementsAre("main <0> ", "timer <1> line 1", "task <2> line 3",
                                             "job <2> line 4", "soon <2> line 1 of lib.js"));
}

TEST(ScriptTest, WhatIsNotModelledEndsTheRunWhateverTheScriptCatches) {
  const std::map<std::string, std::string> names = {
      {"require('node:net').connect(1)", "net.connect"},
      {"require('stream')()", "'stream'"},
      {"require('domain')", "'domain'"},
      {"new CompressionStream('gzip')", "CompressionStream"},
      {"fetch('x')", "fetch"},
      {"/(a)/.test('a') && RegExp.$1", "RegExp.$1"},
      {"new (require('worker_threads').Worker)('x')", "Worker"},
      {"require('fs').createReadStream('x')", "createReadStream"},
      {"setTimeout(() => {})._idleStart = 0", "_idleStart"}};
  for (const auto& [use, name] : names) {
    const Transcript transcript = Transcribe(OneFile(
        absl::StrCat("process.on('exit', () => console.log('exit'));\n(async () => { try { ", use,
                     " } catch { console.log('caught') } finally { console.log('finally') } "
                     "})();\nconsole.log('after');")));
    EXPECT_EQ(transcript.reason, EndReason::kUnsupported) << use;
    EXPECT_THAT(transcript.message, StartsWith("app.js:2: "));
    EXPECT_THAT(transcript.message, HasSubstr(name));
    EXPECT_EQ(transcript.output, "");
  }
}

TEST(ScriptTest, EndlessCodeIsInterrupted) {
  for (const char* source :
       {"for (;;) try { for (;;); } catch {}", "for (;;) new Promise(() => { for (;;); });",
        "/(a*)*b/.test('a'.repeat(99));", "(async () => { for (;;) await 0; })();"}) {
    int polls = 0;
    const RunOptions options{.limits = {.interrupted = [&] { return ++polls > 20; }}};
    EXPECT_EQ(Transcribe(OneFile(source), kDefaultProfile, options).reason, EndReason::kInterrupted)
        << source;
  }
}

TEST(ScriptTest, MemoryAndOutputAreLimitedWhateverTheScriptCatches) {
  EXPECT_THAT(Transcribe(OneFile("try { new ArrayBuffer(2 ** 30); } catch {}")).message,
              HasSubstr("memory"));
  EXPECT_THAT(Transcribe(OneFile("for (;;) try { console.log('flood'); } catch {}"),
                         kDefaultProfile, {.limits = {.max_output_bytes = 1000}})
                  .message,
              HasSubstr("output"));
}

TEST(ScriptTest, EndlessRecursionIsAFatalError) {
  const Transcript transcript = Transcribe(OneFile("(function deep() { deep(); })();"));
  EXPECT_EQ(transcript.exit_code, 1);
  EXPECT_THAT(transcript.errors, StartsWith("RangeError: stack overflow\n    at deep ("));
}

TEST(ScriptTest, PromiseAnyRejectsWithV8sMessage) {
  EXPECT_EQ(Transcribe(OneFile("Promise.any([Promise.reject(1)]).catch((e) => "
                               "console.log(e.message, [new AggregateError([]).message]))"))
                .output,
            "All promises were rejected [ '' ]\n");
}

TEST(ScriptTest, RecursesAsDeeplyAsNode) {
  EXPECT_EQ(
      Transcribe(OneFile("function d(n) { return n ? 1 + d(n - 1) : 0 } console.log(d(9000))"))
          .output,
      "9000\n");
  EXPECT_TRUE(Search("(function d(n) { if (n) d(n - 1); })(500)").complete);
}

constexpr const char* kPlainBusyWaits[] = {
    "const end = Date.now() + 5; while (Date.now() < end);",
    "let ms = 5, end = ms + Date.now()\nwhile (end >= Date.now()) {}",
    "var start = new Date(); let other = 1; while (new Date() - start < 5) { /* spin */ }",
    "const start = new Date().getTime(); while (new Date().getTime() < start + 5) continue;",
    "const t = new Date(); do {} while ((new Date().getTime() - t.getTime()) <= 5);",
    "const start = Date.now(); let now = null; do { now = Date.now(); } while (now - start < 5);",
    "const end = Date.now() + 5; let now; do { now = Date.now() } while (now < end);",
    "for (const t = +new Date; +new Date - t < 2 * 3;);",
    "const t = performance.now(); for (; performance.now() - t < 5.5; ) {}",
    "const end = process.hrtime.bigint() + BigInt(5) * 1000000n; while (process.hrtime.bigint() < "
    "end);",
    "function spin(ms) { var t = Date.now(); while (Date.now() - t < ms); } spin(5); let t = `${1 "
    "/ 2}`;",
    "{ const t = Date.now(); while (Date.now() - t < 2); } { const t = Date.now(); while "
    "(Date.now() - t < 3); }",
};

TEST(BusyWaitTest, APlainOneIsOneStepThatOutlastsATimer) {
  for (const char* wait : kPlainBusyWaits) {
    const std::string source = absl::StrCat(
        "setImmediate(() => console.log('immediate')); setTimeout(() => console.log('timer'), "
        "3);\n",
        wait);
    const Exploration exploration = Search(source);
    EXPECT_TRUE(exploration.complete) << wait;
    EXPECT_EQ(exploration.orders, 1) << wait;
    EXPECT_EQ(Transcribe(OneFile(source)).output, "timer\nimmediate\n") << wait;
  }
}

TEST(BusyWaitTest, AnyOtherReadsTheClock) {
  for (const char* wait : {
           "const t = Date.now(); while (Date.now() - t < 2); console.log(`${t}`.length);",
           "const t = Date.now(); let n = 0; while (Date.now() - t < 2) n++;",
           "const t = Date.now(); let n = 0; do n++; while (Date.now() - t < 2);",
           "const t = Date.now(); let n = 0; do { n++; } while (Date.now() - t < 2);",
           "const t = Date.now(); let n = 0; for (; Date.now() - t < 2; n++);",
           "const t = Date.now(); let n = 9; while (Date.now() - t < n--);",
           "const t = Date.now(), f = () => 2; while (Date.now() - t < f());",
           "const t = Date.now(); let n; do { n = Date.now(); } while (n - t < 2); console.log(n);",
           "const t = performance.now(); while (Date.now() - t < 2);",
           "{ var t = Date.now(); while (Date.now() - t < 2); } console.log(typeof t);",
       }) {
    EXPECT_FALSE(Search(wait).complete) << wait;
  }
}

TEST(BusyWaitTest, AReplacedClockIsLeftAlone) {
  EXPECT_EQ(Transcribe(OneFile(R"js(
    let reads = 0;
    Date.now = () => reads++;
    const end = Date.now() + 5;
    while (Date.now() < end);
    console.log(reads);)js"))
                .output,
            "6\n");
}

}  // namespace
}  // namespace tickwise::engine
