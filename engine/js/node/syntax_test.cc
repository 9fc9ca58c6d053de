// What a script's syntax leads to: gaps, warnings, and the places in messages. That rewritten code
// prints what real Node prints is tested by the samples in std_test/.

#include <map>
#include <string>

#include "absl/strings/str_cat.h"
#include "engine/js/node/script_testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

TEST(SyntaxTest, ARoundedPowerIsAGapWhereverItStands) {
  for (const char* source : {
           "(async () => { let x; for await (const v of [1]) {x = 2 ** 1.5} })()",
           "(async () => { for await (const v of [2 ** 1.5]); })()",
           "try { throw {} } catch ({ a = 2 ** 1.5 }) {}",
           "try { throw 1 } catch (e) {2 ** 1.5}",
           "2 /**/** 1.5",
           "2 **/**/ 1.5",
           "const a = [2]; a[0] **= 1.5",
           "new (class { #n = 2; constructor() { this.#n **= 1.5 } })",
           "let a = 2; (a) **= 1.5",
           "const t = Date.now(); while (Date.now() - t < 2); 2 ** 1.5",
       }) {
    EXPECT_THAT(Search(source).causes, ElementsAre(HasSubstr("power"))) << source;
  }
}

TEST(SyntaxTest, ABuiltInIsNoticedHoweverItIsSpelled) {
  const std::map<std::string, std::string> causes = {
      {"new Error('x').stack", "stack trace"},
      {"const { stack } = new TypeError('x')", "stack trace"},
      {"class E extends Error { size() { return this['sta' + 'ck'].length } } new E().size()",
       "stack trace"},
      {"const o = {}; Error.captureStackTrace(o); o.stack", "stack trace"},
      {"JSON.stringify(new Error('x'), ['stack'])", "stack trace"},
      {"structuredClone(new Error('x')).stack", "stack trace"},
      {"new Date(0)['get' + 'Hours']()", "time zone"},
      {"(1000)['toLocale' + 'String']()", "locale"},
      {"1000n.toLocaleString()", "locale"},
      {"'a'.localeCompare('B')", "locale"},
      {"globalThis['ev' + 'al']('1')", "not checked"},
      {"new Function('return 1')", "not checked"},
      {"(async () => {}).constructor('await 1')", "not checked"},
      {"new WeakRef({})", "garbage"}};
  for (const auto& [source, cause] : causes) {
    EXPECT_THAT(Search(source).causes, Contains(HasSubstr(cause))) << source;
  }
}

TEST(SyntaxTest, EvalSeesTheVariablesAroundIt) {
  EXPECT_EQ(Transcribe(OneFile("const a = 7; console.log(eval('a'))")).output, "7\n");
}

TEST(SyntaxTest, NewerSyntaxIsAWarningOnlyInCode) {
  for (const std::string code : {"process?.argv", "null ?? 1", "let a; a ||= 1", "class A { #a }",
                                 "try {} catch {}", "(async function* () {})"}) {
    EXPECT_THAT(Transcribe(OneFile(code), "node8").warnings, Contains(HasSubstr("does not have")))
        << code;
    EXPECT_THAT(Transcribe(OneFile(absl::StrCat("'", code, "' // ", code)), "node8").warnings,
                IsEmpty())
        << code;
  }
}

// The grammar takes the second line of each for a part of the first.
TEST(SyntaxTest, WhatOurParserCannotReadRunsAsItIsAndIsAGap) {
  for (const char* source : {"const f = () => {}\n[...[2]].map((n) => console.log(n ** 2))",
                             "let n = 1; n++\n(console.log(4), n) ** 2"}) {
    EXPECT_EQ(Transcribe(OneFile(source)).output, "4\n");
    EXPECT_THAT(Search(source).causes, ElementsAre(HasSubstr("cannot read app.js"))) << source;
  }
}

TEST(SyntaxTest, WhatOurParserCannotReadIsNoGapIfItNeedsNoRewriting) {
  EXPECT_THAT(Search("const f = () => {}\n[...['import(a) ** 2']].length // catch (e)").causes,
              IsEmpty());
}

TEST(SyntaxTest, ARewriteHidesNoSyntaxError) {
  const auto subject = SubjectOf(OneFile("-2 ** 2"));
  EXPECT_THAT(Explore(*subject, {}, [](const Order&) {}).status().message(),
              StartsWith("app.js:1:"));
}

TEST(SyntaxTest, RewritesKeepLinesInPlace) {
  const std::string source = R"js((async () => {
    const end = Date.now() + // A comment.
      1;
    while (Date.now() <
      end);
    for await (const { a = 2 **
      2 } of [{}]) try { throw {} } catch ({ b,
      c }) { process
      .argv[
      'length'] **=
      1 }
    require('net').connect();
  })())js";
  EXPECT_THAT(Transcribe(OneFile(source)).message, StartsWith("app.js:12: "));
  EXPECT_THAT(Explore(*SubjectOf(OneFile(source)), {}, [](const Order&) {}).status().message(),
              StartsWith("app.js:12: "));
}

TEST(SyntaxTest, AnExpressionOfAnyLengthIsSearched) {
  std::string source = "const t = Date.now(); while (Date.now() - t < 2); let sum = 2 ** 2";
  for (int term = 0; term < 50'000; ++term) source += "+1";
  EXPECT_THAT(Search(source).causes, IsEmpty());
}

TEST(SyntaxTest, AStackTraceHasTheUsersColumns) {
  const auto column = [](const std::string& source, const std::string& name = "app.js") {
    const std::string errors = Transcribe(OneFile(source, name)).errors;
    const size_t end = errors.find(")", errors.find(name));
    return errors.substr(0, end).substr(errors.rfind(':', end));
  };
  const std::string wait = "const é = Date.now(); while (Date.now() - é < 1); if (0) import('a');";
  const std::string spaces(wait.size() - 2, ' ');
  for (const std::string failure : {"throw new Error('x')", "null.x"}) {
    const std::string plain = column("\n" + spaces + failure);
    EXPECT_EQ(column(spaces + failure), plain);
    EXPECT_EQ(column(spaces + failure, "app.mjs"), plain);
    EXPECT_EQ(column(wait + failure), plain);
    EXPECT_EQ(column("\n" + wait + failure), plain);
  }
}

TEST(SyntaxTest, AScriptThatSpendsItsTimeInALoopIsShownThatLoop) {
  const std::map<std::string, std::string> loops = {
      {"let done = false;\nsetTimeout(() => { done = true; });\nwhile (!done) {\n}", "app.js:3"},
      {"console.log(1);\n\nwhile (true) {}", "app.js:3"},
      {"\nfor (;;);", "app.js:2"},
      {"for (let n = 0; n < 3; n++) {\n  setTimeout(() => {});\n}\nwhile (true) {}", "app.js:4"},
      {"let n = 0;\nconst step = () => n++;\ndo {\n  step();\n} while (n);", "app.js:3"},
      {"setTimeout(() => {\n  let n = 0;\n  for (;;)\n    n++;\n});", "app.js:3"},
      {"(async () => {\n  let n = 1;\n  while (n);\n})();", "app.js:3"},
      {"(async () => {\n  let n = await 1;\n  while (n);\n})().catch(() => {});", "app.js:3"},
      {"let n = 1;\nsetTimeout(() => {\n  n = 0;\n});\nwhile (n > 0) n += 2;", "app.js:5"},
      {"function spin(n) {\n  while (n);\n}\nfor (const n of [1]) spin(n);",
       "app.js:2, within the loop at app.js:4"}};
  for (const auto& [source, loop] : loops) {
    int polls = 0;
    const RunLimits limits{.interrupted = [&] { return ++polls > 20; }};
    const auto is_shown = ElementsAre("the time ran out in the loop at " + loop);
    EXPECT_THAT(Transcribe(OneFile(source), kDefaultProfile, {.limits = limits}).warnings, is_shown)
        << source;
    polls = 0;
    EXPECT_THAT(
        Explore(*SubjectOf(OneFile(source)), {.limits = limits}, [](const Order&) {})->warnings,
        is_shown)
        << source;
  }
}

TEST(SyntaxTest, NoLoopIsBlamedForRecursionOrForManyShortCallbacks) {
  for (const char* source :
       {"setInterval(() => { for (let n = 0; n < 5000; n++); })",
        "const f = (n) => n < 2 ? n : f(n - 1) + f(n - 2);\nf(60);\nfor (const n of [1]);"}) {
    int polls = 0;
    const RunOptions options{.limits = {.interrupted = [&] { return ++polls > 20; }}};
    const Transcript transcript = Transcribe(OneFile(source), kDefaultProfile, options);
    EXPECT_EQ(transcript.reason, EndReason::kInterrupted);
    EXPECT_THAT(transcript.warnings, IsEmpty()) << source;
  }
}

// As real Node 12 to 26 take each.
TEST(SyntaxTest, AProfileHasTheImportKeywordsOfItsNode) {
  const auto run = [](const std::string& clause, const std::string& profile) {
    const std::string source =
        absl::StrCat("const text = 'a \"b\" assert {';\nimport a from './a.json' ", clause,
                     "\nexport { default } from './a.json' ", clause, "\nconsole.log(a.n, text);");
    return Transcribe(
        {.files = {{"app.mjs", source}, {"a.json", R"({"n": 1})"}}, .entry = "app.mjs"}, profile);
  };
  for (const char* profile : {"node16", "node18", "node20"}) {
    const Transcript transcript = run("assert { type: 'json' }", profile);
    EXPECT_EQ(transcript.output, "1 a \"b\" assert {\n") << profile;
    EXPECT_THAT(transcript.warnings, IsEmpty()) << profile;
  }
  for (const char* profile : {"node12", "node14", "node22", "node26"}) {
    EXPECT_THAT(run("assert { type: 'json' }", profile).message,
                StartsWith("app.mjs:2: SyntaxError"));
  }
  EXPECT_THAT(run("with { type: 'json' }", "node18").warnings, ElementsAre(HasSubstr("with")));
  EXPECT_THAT(run("with { type: 'json' }", "node22").warnings, IsEmpty());
  EXPECT_THAT(run("", "node22").warnings, ElementsAre(HasSubstr("type: 'json'")));
}

}  // namespace
}  // namespace tickwise::engine
