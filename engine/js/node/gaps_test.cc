// Where a real Node may print something that we do not, a search must say so. Elsewhere it must
// not.

#include <map>
#include <string>
#include <string_view>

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

// A shorter array is sorted exactly as in V8.
constexpr std::string_view kMany =
    "const many = (make = (_, at) => -at) => Array.from({ length: 64 }, make);\n";

TEST(GapsTest, WarnsWhereAProfileCannotBeMatched) {
  const Script script = OneFile("(async () => { await 0; })();");
  EXPECT_THAT(Transcribe(script, "node8").warnings, ElementsAre(HasSubstr("await")));
  EXPECT_THAT(Transcribe(script, "node24").warnings, IsEmpty());
  EXPECT_THAT(Transcribe(OneFile("process?.title"), "node12").warnings,
              ElementsAre(HasSubstr("node12")));
  EXPECT_THAT(Transcribe(OneFile("typeof Array.prototype.toSpliced"), "node18").warnings,
              ElementsAre(HasSubstr("toSpliced")));
  EXPECT_THAT(Transcribe(OneFile("typeof ''.trimStart, typeof [].flat"), "node8").warnings,
              ElementsAre(HasSubstr("flat"), HasSubstr("trimStart")));
}

TEST(GapsTest, ASearchIsIncompleteWhereRealNodeCouldDoMore) {
  for (const char* source :
       {"console.log(Math.random() < 0.5)", "console.log(process.pid)", "console.log(__dirname)",
        "console.log(new Error('x'))", "try { null.x } catch (e) { console.log(e.message) }",
        "process.nothing()", "import('fs')", "require('fs').stat('elsewhere', () => {})",
        "console.log(setTimeout(() => {}))",
        "const f = require('fs'); f.writeFile('/tmp/a', 'x', () => {}); f.existsSync('/tmp/a')"}) {
    EXPECT_FALSE(Search(source).complete) << source;
  }
}

TEST(GapsTest, ASearchOfOrdinaryCodeIsComplete) {
  for (const char* source :
       {"const fs = require('fs'); fs.writeFile('/tmp/a', 'x', () => fs.readFile('/tmp/a', () => "
        "{}))",
        "require('fs').promises.stat(__filename).then((s) => console.log(s.isFile()))",
        "AbortSignal.timeout(1).onabort = () => console.log('abort'); setTimeout(() => {}, 2)",
        "console.log({ a: [1] }); throw new Error('not a problem')"}) {
    EXPECT_THAT(Search(source).causes, IsEmpty()) << source;
  }
}

TEST(GapsTest, WhatGoesToStandardErrorIsNoGap) {
  for (const char* source :
       {"console.error(new Error('x'), setTimeout(() => {}))",
        "try { null.x } catch (e) { console.warn('failed: %s', e, { e }) }",
        "try { require('assert').deepStrictEqual(1, 2) } catch (e) { console.error(e) }"}) {
    EXPECT_THAT(Search(source).causes, IsEmpty()) << source;
  }
  EXPECT_THAT(Search("console.error({ [require('util').inspect.custom]: () => "
                     "console.log(new Error().stack.length) })")
                  .causes,
              Contains(HasSubstr("stack trace")));
}

TEST(GapsTest, AGapNamesItsLine) {
  for (const char* source : {"Math.sin(1)", "new Error().stack", "console.log(__dirname)",
                             "require('fs').existsSync('elsewhere')", "eval('1')"}) {
    EXPECT_THAT(Search(absl::StrCat("\n\n", source)).causes, ElementsAre(HasSubstr("line 3")))
        << source;
  }
}

TEST(GapsTest, AReplacedBuiltInIsAGapOnlyOnceOurLibraryMeetsIt) {
  for (const char* patch :
       {"Promise = class extends Promise {}", "global.Promise = class extends Promise {}",
        "const list = Array.prototype, { push } = list;\n"
        "for (const name of ['push']) list[name] = function (x) { return push.call(this, x) }"}) {
    EXPECT_THAT(Search(absl::StrCat(patch, "; setImmediate(() => {})")).causes, IsEmpty()) << patch;
    EXPECT_THAT(Search(absl::StrCat(patch, "; require('events').once(process, 'own')")).causes,
                Contains(HasSubstr("its own")))
        << patch;
  }
}

TEST(GapsTest, AValueThatMayDifferFromNodesIsAGap) {
  const std::map<std::string, std::string> causes = {
      {"// not a function\ntry { (void 0)() } catch ({ message }) { console.log(message) }",
       "words"},
      {"'not a function'; try { (void 0)() } catch (e) { console.log(`${e}`) }", "words"},
      {"try { undefined.x } catch (e) { console.log(e.message.startsWith('Cannot')) }", "words"},
      {"Promise.allSettled([(async () => null.x)()]).then(([r]) => r.reason.message)", "words"},
      {"try { null.x } catch (e) { /Cannot/.test(e) }", "words"},
      {"try { null.x } catch (e) { [e][0]['mess' + 'age'] }", "words"},
      {"try { null.x } catch ({ stack: text }) {}", "words"},
      {"try { null.x } catch (e) { setImmediate(() => String(e)) }", "words"},
      {"Promise.resolve().then(() => null.x).catch((e) => `${e}`)", "words"},
      {"try { require('assert').throws(() => null.x, /Cannot/) } catch {}", "words"},
      {"eval('try { null.x } catch (e) { String(e) }')", "not checked"},
      {"try { (function deep() { deep(); })() } catch {}", "recurses"},
      {"console.log(require('fs').openSync(__filename, 'r'))", "descriptor"},
      {"console.log(`${new Date(0)}`)", "time zone"},
      {"console.log(new Date(0).toTimeString())", "time zone"},
      {"console.log(new (require('events'))())", "EventEmitter"},
      {"const { port1, port2 } = new MessageChannel(); port2.postMessage(1); "
       "port1.onmessage = (event) => { console.log(event); port1.close(); }",
       "Event"},
      {"many().sort((a, b) => console.log(a, b))", "sorting"},
      {"const seen = []; many().sort((a, b) => { seen.push(a); return a - b; })", "effects"},
      {"let n = 0; many().toSorted((a, b) => (n++, a - b))", "effects"},
      {"let last; new Int8Array([2, 1]).sort((a, b) => (last = a) - b)", "effects"},
      {"let n = 0; const by = { get(k) { n++; return k; } }; many().sort((a, b) => by.get(a) - "
       "by.get(b))",
       "effects"},
      {"let n = 0; class A { get rank() { return n++; } }; many(() => new A).sort((a, b) => a.rank "
       "- "
       "b.rank)",
       "effects"},
      {"let n = 0; many(() => ({ valueOf: () => n++ })).sort((a, b) => a - b)", "effects"},
      {"let n = 0; many().sort((a, b) => ('http://', n++, a - b))", "effects"},
      {"try { null.x } catch (e) { Object.getOwnPropertyDescriptor(e, 'message') }", "words"},
      {"many().sort((a, b) => a > b)", "several orders"},
      {"many().sort(() => -1)", "several orders"},
      {"try { many().sort((a, b) => a.x.y) } catch {}", "throws while sorting"},
      {"console.log(Math.cbrt(5))", "Math.cbrt"},
      {"console.log(Math.pow(2, 0.3))", "Math.pow"},
      {"console.log(2 ** 0.3)", "power"},
      {"const a = { b: [0.3] }; 2 ** a.b[0]", "power"},
      {"const a = 1.1, b = 7; (a + 1) ** b", "power"},
      {"let a = 2, b = 0.3; a **= b", "power"},
      {"const a = 0.3; 2 ** 2 ** a", "power"},
      {"10 ** 300", "power"},
      {"console.log(process.cwd().length)", "cwd"},
      {"console.log(process.title)", "title"},
      {"process.pid = 1", "writes process.pid"},
      {"performance.mark = 1", "writes performance.mark"},
      {"console.log(process.stdout.writableLength)", "writableLength"},
      {"new Buffer(1)", "Buffer()"}};
  for (const auto& [source, cause] : causes) {
    EXPECT_THAT(Search(absl::StrCat(kMany, source)).causes, Contains(HasSubstr(cause))) << source;
  }
}

TEST(GapsTest, AnUnverifiedUseIsNamedWithItsLineAndTheRunGoesOn) {
  const std::map<std::string, std::string> acts = {
      {"process.setuid", "uses process.setuid"},
      {"'setuid' in process", "uses process.setuid"},
      {"require('util').inspect.defaultOptions", "reads util.inspect.defaultOptions"},
      {"require('fs').readFile = null", "writes fs.readFile"},
      {"require('util').inspect(1, { sorted: true })", "calls util.inspect(1, {sorted})"},
      {"clearImmediate(7)", "calls clearImmediate(7)"},
      {"new Event('a', { other: 1 })", "calls new Event(\"a\", {other})"},
      {"({ ...setImmediate(() => {}) })", "lists the fields of an instance of Immediate"},
      {"JSON.stringify(new AbortController())",
       "lists the fields of an instance of AbortController"},
      {"Object.keys(require('os'))", "lists the fields of os"},
      {"Reflect.ownKeys(new Error())", "lists the hidden fields of an error"}};
  for (const auto& [use, act] : acts) {
    const std::string source = absl::StrCat("console.log(1);\n", use, ";\nconsole.log(2);");
    const auto names_it = Contains(HasSubstr(act + " on line 2"));
    const Transcript run = Transcribe(OneFile(source));

    EXPECT_EQ(run.output, "1\n2\n") << use;
    EXPECT_THAT(run.warnings, names_it);
    EXPECT_THAT(Search(source).causes, names_it);
  }
}

TEST(GapsTest, ItsHarmlessUsesAreNoGap) {
  for (const char* source :
       {"const fs = require('fs'); fs.open(__filename, 'r', (e, fd) => console.log('open', 17))",
        "console.log([2, 1].sort((a, b) => a - b), Math.pow(2, 5), 2 ** 5, Buffer.from('a'))",
        "try { throw new Error('not a problem') } catch (e) { console.log(e.message) }",
        "console.log(`${1} must be first`); console.log('%s cannot wait', 'it')",
        "const a = { message: {} }; a.message.message = 1; delete a?.message",
        "try { JSON.parse('{') } catch (e) { console.log(e.name, e instanceof SyntaxError) }",
        "(async () => null.x)().catch((e) => console.log(e.name))",
        "try { throw new Error('mine') } catch ({ message }) { console.log(message) }",
        "let tries = 3; setTimeout(() => {}, (tries - 1) ** 2 + 2 ** -1 + 10 * 2 ** tries++)",
        "const n = 2, end = Date.now() + 2 ** n; while (Date.now() < end);",
        "[{ n: 1 }, { n: 1 }, { n: 0 }].sort(function (a, b) { const d = a.n - b.n; return d; })",
        "['b', 'a', 'b'].sort((a, b) => (a.toLowerCase() >= b.toLowerCase() ? 1 : -1))",
        "[{ t: 2 }, { t: 1 }].sort((a, b) => new Date(a.t) - new Date(b.t))",
        "[2, 1].sort((a, b) => { // ascending (numeric)\n return a - b; })",
        "[{ t: 2 }, { t: 1 }].sort((a, b) => { const { t } = a; return t - b.t; })",
        "const by = new Map([[1, 2], [2, 1]]); [1, 2].sort((a, b) => by.get(a) - by.get(b))",
        "class A { get n() { return 1; } }; [2, 1].sort((a, b) => a - b)",
        "console.log(function f() { try {} catch (e) {} }, String(() => 1))",
        "Promise.any([])",
        "require('path').resolve('a')",
        "Promise.any([]).catch((e) => console.log(e.message))"}) {
    EXPECT_THAT(Search(source).causes, IsEmpty()) << source;
  }
}

TEST(GapsTest, TiesInALongSortAreAGapBeforeNode11) {
  const std::string source = "[...'abcdefghijk'].sort((a, b) => a.length - b.length)";
  EXPECT_THAT(Search(source, "node10").causes, Contains(HasSubstr("several orders")));
  EXPECT_THAT(Search(source, "node12").causes, IsEmpty());
}

TEST(GapsTest, ADescriptorThatIsNotOnlyGivenBackIsAnAssumption) {
  const auto assumptions = [](std::string_view use) {
    return Search(absl::StrCat("const fs = require('fs');\n", use)).assumptions;
  };
  for (const char* use :
       {"const fd = fs.openSync(__filename); console.log(fd % 2)",
        "console.log(fs.openSync(__filename) < 100)", "const fd = fs.openSync(__filename) % 2;",
        "fs.open(__filename, (error, fd) => console.log(fd - 1))",
        "fs.open(__filename, (...all) => console.log(all[1] - 1))",
        "const { openSync: begin } = fs; console.log(begin(__filename) - 1)",
        "fs.promises.open(__filename).then(({ fd }) => console.log(fd - 1))"}) {
    EXPECT_THAT(assumptions(use), ElementsAre(HasSubstr("descriptor"))) << use;
  }
  for (const char* use :
       {"const fd = fs.openSync(__filename); fs.fstatSync(fd); fs.closeSync(fd)",
        "fs.open(__filename, 'r', function (error, fd) { fs.close(fd, () => {}); })",
        "fs.promises.open(__filename).then((file) => file.close())",
        "const open = fs.readFileSync(__filename)"}) {
    EXPECT_THAT(assumptions(use), IsEmpty()) << use;
  }
}

TEST(GapsTest, WarnsWhereImportingCommonJsMovesTheMainModule) {
  const Script script{.files = {{"a.mjs", "import './b.cjs';"}, {"b.cjs", ""}}, .entry = "a.mjs"};
  for (const char* profile : {"node12", "node20"}) {
    EXPECT_THAT(Transcribe(script, profile).warnings, ElementsAre(HasSubstr("CommonJS")));
  }
  EXPECT_THAT(Transcribe(script, "node22").warnings, IsEmpty());
}

}  // namespace
}  // namespace tickwise::engine
