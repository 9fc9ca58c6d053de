#include "clients/cpp/files/collect_script.h"

#include <map>
#include <optional>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::files {
namespace {

using ::testing::Contains;
using ::testing::Key;
using ::testing::UnorderedElementsAre;
using Disk = std::map<std::string, std::string>;

Disk Collected(const std::string& source, const Disk& disk) {
  return CollectScript("./test/main.js", source,
                       [&](const std::string& path) {
                         return disk.contains(path) ? std::optional(disk.at(path)) : std::nullopt;
                       })
      .files;
}

TEST(CollectScriptTest, FollowsRelativeModulesThroughCycles) {
  const Disk disk = {{"common/index.js", "require('./data'); require('../test/main')"},
                     {"common/data.json", "{}"},
                     {"test/a.mjs", "export * from \"./b.mjs\""},
                     {"test/b.mjs", "import(`./c.cjs`)"},
                     {"test/c.cjs", "require('../tool')"},
                     {"tool/package.json", R"({"main": "start"})"},
                     {"tool/start.js", ""},
                     {"package.json", "{}"}};
  EXPECT_THAT(
      Collected("require('../common'); import './a.mjs'; require('fs')", disk),
      UnorderedElementsAre(Key("test/main.js"), Key("common/index.js"), Key("common/data.json"),
                           Key("test/a.mjs"), Key("test/b.mjs"), Key("test/c.cjs"),
                           Key("tool/package.json"), Key("tool/start.js"), Key("package.json")));
}

TEST(CollectScriptTest, TakesDataFilesThatAreNamedOutright) {
  const Disk disk = {{"a.txt", ""}, {"test/data/b.txt", ""}, {"test/c.txt", ""}, {"/etc/d", ""}};
  EXPECT_THAT(
      Collected(R"js(fs.readFile('a.txt', f); fs.stat(path.join(__dirname, 'data', 'b.txt'));
                             readFile(new URL('c.txt', import.meta.url)); fs.readFileSync('/etc/d'))js",
                disk),
      UnorderedElementsAre(Key("test/main.js"), Key("a.txt"), Key("test/data/b.txt"),
                           Key("test/c.txt")));
}

TEST(CollectScriptTest, IgnoresCommentsStringsAndRegularExpressions) {
  EXPECT_THAT(Collected(R"js(// require('./a')
                             /* require('./a') */ "require('./a')"; `${1}require('./a')`;
                             x = /[/]require('.\/a')/; y = x / 2; require('./b'); y / 3)js",
                        {{"test/a.js", ""}, {"test/b.js", ""}}),
              UnorderedElementsAre(Key("test/main.js"), Key("test/b.js")));
}

TEST(CollectScriptTest, OnlyTheTopLevelMainOfAPackageIsItsEntry) {
  for (const std::string start : {"", "\xEF\xBB\xBF"}) {
    const Disk disk = {
        {"test/a/package.json", start + R"({"config": {"main": "other"}, "main": "lib\/entry"})"},
        {"test/a/other.js", ""},
        {"test/a/lib/entry.js", ""}};
    EXPECT_THAT(Collected("require('./a')", disk),
                UnorderedElementsAre(Key("test/main.js"), Key("test/a/package.json"),
                                     Key("test/a/lib/entry.js")));
  }
}

TEST(CollectScriptTest, APackageWithoutAUsableMainHasItsIndex) {
  for (const char* package : {"", "{", "[]", R"("main")", R"({"main": 1})"}) {
    EXPECT_THAT(
        Collected("require('./a')", {{"test/a/package.json", package}, {"test/a/index.js", ""}}),
        Contains(Key("test/a/index.js")))
        << package;
  }
}

TEST(CollectScriptTest, FindsAModuleHoweverItIsNamed) {
  const std::string filler = "function f() {\n" + std::string(5000, ';') + "}\n";
  for (const std::string source : {
           "require(/* why */ './a')",
           "require (\n'./a'\n)",
           "require.resolve('./a')",
           "require(__dirname + '/a')",
           "require(path.join(__dirname, '..', 'test', 'a'))",
           "import(path.join(import.meta.dirname, 'a.js'))",
           "import{a}from'./a.js'",
           "import a from './a.js' with { type: 'json' }",
           "import a from './a.js' assert { type: 'json' }",
           "export { a } from './a.js' with { type: 'json' }",
           "export * from './a.js' assert { type: 'json' }",
           "(function () { const a = [require('./a'), 1",
           "\xEF\xBB\xBF#!/usr/bin/env node\r\n// why\rrequire('./a')",
       }) {
    for (const std::string& whole : {source, source + ";\n" + filler, filler + source}) {
      EXPECT_THAT(Collected(whole, {{"test/a.js", ""}}), Contains(Key("test/a.js"))) << source;
    }
  }
}

TEST(CollectScriptTest, ALongCommentOrTemplateStaysOne) {
  std::string lines;
  while (lines.size() < 10'000) lines += "f();\n";
  for (const auto& [open, close] : {std::pair("/*", "*/"), {"`", "`;"}}) {
    const std::string source =
        lines + open + lines + "require('./a');\n" + close + "require('./b')";
    EXPECT_THAT(Collected(source, {{"test/a.js", ""}, {"test/b.js", ""}}),
                UnorderedElementsAre(Key("test/main.js"), Key("test/b.js")));
  }
}

}  // namespace
}  // namespace tickwise::files
