// What no real Node can be asked: our refusals, guards, traces and gaps. What scripts print is
// compared with recordings in std_test/ and in the conformance tables.

#include "engine/js/script_subject.h"

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "engine/explore/explore.h"
#include "engine/loop/run.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

Script OneFile(std::string source, const std::string& name = "app.js") {
  return {.files = {{name, std::move(source)}}, .entry = name};
}

std::unique_ptr<Subject> SubjectOf(Script script, std::string_view profile = kDefaultProfile) {
  return MakeScriptSubject(std::move(script), *FindNodeProfile(profile)).value();
}

struct Transcript final : Observer, RunResult {
  void OnOutput(Stream stream, std::string_view text) override {
    (stream == Stream::kStdout ? output : errors) += text;
  }
  bool WantsEvents() const override { return true; }
  void OnEvent(const Event& event, std::string_view label) override {
    const Site site = event.callback.site;
    events.push_back(absl::StrCat(label, " <", event.callback.parent, "> ",
                                  site == kNoSite ? "" : subject->Locate(site).phrase));
  }

  Subject* subject = nullptr;
  std::string output;
  std::string errors;
  std::vector<std::string> events;
};

Transcript Transcribe(Script script, std::string_view profile = kDefaultProfile,
                      const RunOptions& options = {}) {
  const std::unique_ptr<Subject> subject = SubjectOf(std::move(script), profile);
  Transcript transcript;
  transcript.subject = subject.get();
  const RunResult result = RunOnce(*subject, options, transcript).value();
  static_cast<RunResult&>(transcript) = result;
  return transcript;
}

Exploration Search(std::string source, std::string_view profile = kDefaultProfile) {
  return Explore(*SubjectOf(OneFile(std::move(source)), profile), {.max_paths = 200},
                 [](const Order&) {})
      .value();
}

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
  EXPECT_EQ(SubjectOf(OneFile(saved, "/a/b.js"))->Fingerprint(),
            SubjectOf(OneFile(clean))->Fingerprint());
  EXPECT_NE(SubjectOf(OneFile(clean + ";"))->Fingerprint(),
            SubjectOf(OneFile(clean))->Fingerprint());
}

TEST(ScriptTest, ASyntaxErrorNamesFileLineAndColumn) {
  const std::map<std::string, std::string> places = {{"let a = ;", "app.js:1:9: SyntaxError"},
                                                     {"\n  foo(1 2);", "app.js:2:9: SyntaxError"},
                                                     {"import 'fs';\nlet = = 1", "app.js:2:"},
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
      {"require('node:net')", "'net'"},
      {"require('lodash')", "'lodash'"},
      {"fetch('x')", "fetch"},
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

TEST(ScriptTest, WarnsWhereAProfileCannotBeMatched) {
  const Script script = OneFile("(async () => { await 0; })();");
  EXPECT_THAT(Transcribe(script, "node8").warnings, ElementsAre(HasSubstr("await")));
  EXPECT_THAT(Transcribe(script, "node24").warnings, IsEmpty());
  EXPECT_THAT(Transcribe(OneFile("process?.title"), "node12").warnings,
              ElementsAre(HasSubstr("node12")));
}

TEST(ScriptTest, ASearchIsIncompleteWhereRealNodeCouldDoMore) {
  for (const char* source :
       {"console.log(Math.random() < 0.5)", "console.log(process.pid)", "console.log(__dirname)",
        "console.log(new Error('x'))", "try { null.x } catch (e) { console.log(e.message) }",
        "process.nothing()", "import('fs')", "require('fs').stat('elsewhere', () => {})",
        "console.log(setTimeout(() => {}))",
        "(async () => { for await (const n of [1]) break; })()",
        "const f = require('fs'); f.writeFile('/tmp/a', 'x', () => {}); f.existsSync('/tmp/a')"}) {
    EXPECT_FALSE(Search(source).complete) << source;
  }
}

TEST(ScriptTest, ASearchOfOrdinaryCodeIsComplete) {
  for (const char* source :
       {"const fs = require('fs'); fs.writeFile('/tmp/a', 'x', () => fs.readFile('/tmp/a', () => "
        "{}))",
        "require('fs').promises.stat(__filename).then((s) => console.log(s.isFile()))",
        "AbortSignal.timeout(1).onabort = () => console.log('abort'); setTimeout(() => {}, 2)",
        "console.log({ a: [1] }); throw new Error('not a problem')"}) {
    EXPECT_THAT(Search(source).causes, IsEmpty()) << source;
  }
}

TEST(ScriptTest, AValueThatMayDifferFromNodesIsAGap) {
  const std::map<std::string, std::string> causes = {
      {"// not a function\ntry { (void 0)() } catch ({ message }) { console.log(message) }",
       "words"},
      {"'not a function'; try { (void 0)() } catch (e) { console.log(`${e}`) }", "words"},
      {"try { undefined.x } catch (e) { console.log(e.message.startsWith('Cannot')) }", "words"},
      {"Promise.allSettled([(async () => null.x)()]).then(([r]) => r.reason.message)", "words"},
      {"try { (function deep() { deep(); })() } catch {}", "recurses"},
      {"console.log(require('fs').openSync(__filename, 'r'))", "descriptor"},
      {"console.log(`${new Date(0)}`)", "time zone"},
      {"console.log(new Date(0).toTimeString())", "time zone"},
      {"console.log(new (require('events'))())", "EventEmitter"},
      {"const { port1, port2 } = new MessageChannel(); port2.postMessage(1); "
       "port1.onmessage = (event) => { console.log(event); port1.close(); }",
       "Event"},
      {"[2, 1].sort((a, b) => console.log(a, b))", "sorting"},
      {"console.log(Math.cbrt(5))", "Math.cbrt"},
      {"console.log(Math.pow(2, 0.3))", "Math.pow"},
      {"console.log(2 ** 0.3)", "power"},
      {"console.log(process.cwd().length)", "cwd"},
      {"console.log(process.title)", "title"},
      {"console.log(process.stdout.writableLength)", "writableLength"},
      {"new Buffer(1)", "Buffer()"}};
  for (const auto& [source, cause] : causes) {
    EXPECT_THAT(Search(source).causes, Contains(HasSubstr(cause))) << source;
  }
}

TEST(ScriptTest, ItsHarmlessUsesAreNoGap) {
  for (const char* source :
       {"const fs = require('fs'); fs.open(__filename, 'r', (e, fd) => console.log('open', 17))",
        "console.log([2, 1].sort((a, b) => a - b), Math.pow(2, 5), 2 ** 5, Buffer.from('a'))",
        "try { throw new Error('not a problem') } catch (e) { console.log(e.message) }",
        "console.log(`${1} must be first`); console.log('%s cannot wait', 'it')",
        "const a = { message: {} }; a.message.message = 1; delete a?.message",
        "require('path').resolve('a')", "Promise.any([]).catch((e) => console.log(e.message))"}) {
    EXPECT_THAT(Search(source).causes, IsEmpty()) << source;
  }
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

TEST(ScriptTest, WarnsWhereImportingCommonJsMovesTheMainModule) {
  const Script script{.files = {{"a.mjs", "import './b.cjs';"}, {"b.cjs", ""}}, .entry = "a.mjs"};
  for (const char* profile : {"node12", "node20"}) {
    EXPECT_THAT(Transcribe(script, profile).warnings, ElementsAre(HasSubstr("CommonJS")));
  }
  EXPECT_THAT(Transcribe(script, "node22").warnings, IsEmpty());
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
}  // namespace tickwise
