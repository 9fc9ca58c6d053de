// Compares each verified member with what members/record.js saw real Nodes do. A use may differ
// from them only if a search of that use alone reports a gap.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/file.h"
#include "engine/explore/explore.h"
#include "engine/js/node/script_subject.h"
#include "engine/loop/run.h"
#include "engine/node/profile.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr std::string_view kFolder = "engine/js/std_test/members/";
constexpr std::string_view kRecording = "engine/js/lib/node/recorded_members.txt";
constexpr size_t kDigestSize = 4;

std::string Read(std::string_view path) { return base::ReadFile(std::string(path)).value(); }

Script ScriptOf(std::string_view entry, Words arguments) {
  Script script;
  for (const std::string_view folder : {kFolder, std::string_view("engine/js/lib/node/verified")}) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() != ".txt") script.files[file.path()] = Read(file.path().native());
    }
  }
  script.files[std::string(kRecording)] = Read(kRecording);
  script.entry = absl::StrCat(kFolder, entry);
  script.argv = std::move(arguments);
  return script;
}

// As members/record.js computes it.
std::string Digest(std::string_view text) {
  uint32_t hash = 0x811c9dc5;
  for (const char byte : text) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x01000193;
  return absl::StrFormat("%04x", (hash >> 16) ^ (hash & 0xffff));
}

class MembersTest : public testing::TestWithParam<std::string_view> {
 protected:
  static std::string Major() { return std::string(GetParam().substr(sizeof("node") - 1)); }

  static std::string Output(Script script) {
    struct Printed final : Observer {
      void OnOutput(Stream stream, std::string_view text) override {
        if (stream == Stream::kStdout) output += text;
      }
      std::string output;
    } printed;
    const auto subject = MakeScriptSubject(std::move(script), *FindNodeProfile(GetParam()));
    const RunResult result = RunOnce(*subject.value(), {}, printed).value();
    EXPECT_EQ(result.message, "");
    return printed.output;
  }

  static std::set<std::string> Doubts(Script script) {
    const auto subject = MakeScriptSubject(std::move(script), *FindNodeProfile(GetParam()));
    const Exploration search =
        Explore(*subject.value(), {.max_paths = 1}, [](const Order&) {}).value();
    std::set<std::string> doubts(search.causes.begin(), search.causes.end());
    doubts.insert(search.assumptions.begin(), search.assumptions.end());
    std::erase_if(doubts, [](auto& cause) { return absl::StrContains(cause, "its budget"); });
    return doubts;
  }

  static Script Probe(const Words& use = {}) {
    Words arguments = {Major(), "/tmp/probe"};
    arguments.insert(arguments.end(), use.begin(), use.end());
    return ScriptOf("probe.js", arguments);
  }

  // By "OWNER NAME": the digests of its uses, once for each release that differs.
  static std::multimap<std::string, std::string> Recorded() {
    std::multimap<std::string, std::string> recorded;
    const std::string text = Read(absl::StrCat(kFolder, "results.txt"));
    for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
      const Words words = absl::StrSplit(line, ' ');
      const int major = std::stoi(Major());
      if (words[0] == "#" || major < std::stoi(words[2])) continue;
      if (words[3] == "-" || major <= std::stoi(words[3])) {
        recorded.emplace(words[0] + " " + words[1], words[4]);
      }
    }
    return recorded;
  }
};

TEST_P(MembersTest, ThisProfileWasRecorded) {
  for (const std::string& file : {std::string(kRecording), absl::StrCat(kFolder, "results.txt")}) {
    const std::string text = Read(file);
    EXPECT_THAT(text.substr(0, text.find('\n')), HasSubstr(absl::StrCat(" v", Major(), ".")));
  }
}

TEST_P(MembersTest, EachMemberIsThereAsInRealNodeOrIsAGap) {
  const Words lines =
      absl::StrSplit(Output(ScriptOf("exists.js", {Major()})), '\n', absl::SkipEmpty());
  std::set<std::string> owners;

  for (const std::string& line : lines) {
    const Words words = absl::StrSplit(line, ' ');
    // One fallback answers for all that an owner lacks, so the first stands for the rest.
    if (line == "right" || (words[0] == "lacking" && !owners.insert(words[1]).second)) continue;
    EXPECT_THAT(Doubts(ScriptOf("exists.js", {Major(), words[1], words[2]})),
                Contains(HasSubstr(words[2] + " on line")))
        << line;
  }
  EXPECT_GT(std::ranges::count(lines, "right"), 800);
}

TEST_P(MembersTest, EachUseOfAVerifiedMemberIsAsInRealNodeOrIsAGap) {
  const auto recorded = Recorded();
  const Words uses = absl::StrSplit(Output(Probe()), "\n@ ", absl::SkipEmpty());
  // What the probe itself causes excuses nothing.
  const std::set<std::string> usual = Doubts(Probe({"fs", "existsSync", "1"}));
  size_t differing = 0;

  for (const std::string& use : uses) {
    const std::string label = use.substr(0, use.find('\n'));
    const std::string printed = use.substr(label.size() + 1);
    const Words words = absl::StrSplit(label, ' ');
    const auto [first, last] = recorded.equal_range(words[0] + " " + words[1]);
    ASSERT_NE(first, last) << label << " has no recorded result: run members/record.js";
    if (std::all_of(first, last, [&](const auto& entry) {
          return entry.second.compare(std::stoul(words[2]) * kDigestSize, kDigestSize,
                                      Digest(printed)) == 0;
        })) {
      continue;
    }
    ++differing;
    EXPECT_FALSE(std::ranges::includes(usual, Doubts(Probe(words))))
        << "Run probe.js on real Node to see what it prints for " << label << ". We print:\n"
        << printed;
  }
  EXPECT_THAT(uses, Contains(HasSubstr("process exit 0")));
  EXPECT_LT(differing, uses.size() / 20);
}

std::vector<std::string_view> ProfileNames() {
  std::vector<std::string_view> names;
  for (const NodeProfile& profile : NodeProfiles()) names.emplace_back(profile.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Profiles, MembersTest, testing::ValuesIn(ProfileNames()),
                         [](const auto& each) { return std::string(each.param); });

}  // namespace
}  // namespace tickwise::engine
