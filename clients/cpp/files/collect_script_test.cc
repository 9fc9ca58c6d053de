#include "clients/cpp/files/collect_script.h"

#include <map>
#include <optional>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::files {
namespace {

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
                     {"test/b.mjs", "import(`../tool`)"},
                     {"tool/package.json", R"({"main": "start"})"},
                     {"tool/start.js", ""},
                     {"package.json", "{}"}};
  EXPECT_THAT(
      Collected("require('../common'); import './a.mjs'; require('fs')", disk),
      UnorderedElementsAre(Key("test/main.js"), Key("common/index.js"), Key("common/data.json"),
                           Key("test/a.mjs"), Key("test/b.mjs"), Key("tool/package.json"),
                           Key("tool/start.js"), Key("package.json")));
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

}  // namespace
}  // namespace tickwise::files
