// Compares each verified member with what members/record.js saw real Nodes do. A use may differ
// from them only if a search of that use alone reports a gap.
//
// Each profile runs the first use of every member, each use whose real result changes at that
// profile, and a share of the rest, in turn. With TICKWISE_ALL_USES set, it runs them all.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/file.h"
#include "engine/js/node/script_subject.h"
#include "engine/loop/run.h"
#include "engine/node/profile.h"
#include "engine/world/virtual_world.h"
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
constexpr size_t kShares = 4;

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

// One path of a search, on virtual time, that keeps each gap where it falls in the output.
class Transcript final : public ConcreteWorld, public Observer {
 public:
  // `random` is what Math.random gives.
  explicit Transcript(Subject& subject, double random = 0) : random_(random) {
    EXPECT_EQ(subject.Run(*this, *this, {}).message, "");
  }

  const std::string& output() const { return output_; }
  // By the size of the output before them.
  const std::multimap<size_t, std::string>& gaps() const { return gaps_; }

  void OnOutput(Stream stream, std::string_view text) override {
    if (stream == Stream::kStdout) output_ += text;
  }
  bool IsSearching() const override { return true; }
  void NoteGap(std::string_view cause) override { gaps_.emplace(output_.size(), cause); }
  void NoteAssumption(std::string_view assumption) override { NoteGap(assumption); }
  double Random(Site /*site*/) override { return random_; }
  Micros ReadScriptClock(ScriptClock clock, Site site) override {
    NoteGap("the script reads the clock");
    return time_.ReadScriptClock(clock, site);
  }

  Time ReadClock(Moment moment) override { return time_.ReadClock(moment); }
  OperationId Start(const Operation& operation) override { return time_.Start(operation); }
  bool Poll(const PollRequest& request, Time& now, std::vector<OperationId>& ready) override {
    return time_.Poll(request, now, ready);
  }
  int Choose(int count) override { return time_.Choose(count); }
  void Busy(Micros duration) override { time_.Busy(duration); }
  MarkId Mark(ScriptClock clock, Site site) override { return time_.Mark(clock, site); }
  void SpinUntil(MarkId mark, Micros duration) override { time_.SpinUntil(mark, duration); }
  Micros Elapsed() const override { return time_.Elapsed(); }

 private:
  VirtualWorld time_;
  double random_;
  std::string output_;
  std::multimap<size_t, std::string> gaps_;
};

// By "OWNER NAME INDEX": the digest of that use, or several if the releases of `major` differ.
using Digests = std::map<std::string, std::set<std::string>>;

Digests RecordedOn(int major) {
  Digests recorded;
  const std::string text = Read(absl::StrCat(kFolder, "results.txt"));
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    const Words words = absl::StrSplit(line, ' ');
    if (words[0] == "#" || major < std::stoi(words[2])) continue;
    if (words[3] != "-" && major > std::stoi(words[3])) continue;
    for (size_t index = 0; index < words[4].size() / kDigestSize; ++index) {
      recorded[absl::StrCat(words[0], " ", words[1], " ", index)].insert(
          words[4].substr(index * kDigestSize, kDigestSize));
    }
  }
  return recorded;
}

Words UsesLeftToOtherProfiles(const Digests& recorded, int major) {
  if (std::getenv("TICKWISE_ALL_USES") != nullptr) return {};
  const std::vector neighbours = {RecordedOn(major - 2), RecordedOn(major + 2)};
  Words left;
  size_t turn = major / 2;
  for (const auto& [label, digests] : recorded) {
    const bool changes = std::ranges::any_of(neighbours, [&](const Digests& other) {
      return other.contains(label) && other.at(label) != digests;
    });
    // The uses of `process` see each other's listeners.
    const bool is_needed = changes || label.ends_with(" 0") || label.starts_with("process ");
    if (++turn % kShares != 0 && !is_needed) left.push_back(label);
  }
  return left;
}

class MembersTest : public testing::TestWithParam<std::string_view> {
 protected:
  static std::string Major() { return std::string(GetParam().substr(sizeof("node") - 1)); }

  static auto SubjectOf(std::string_view entry, Words arguments) {
    return MakeScriptSubject(ScriptOf(entry, std::move(arguments)), *FindNodeProfile(GetParam()))
        .value();
  }

  static auto Probe(const std::string& flag, Words labels) {
    labels.insert(labels.begin(), {Major(), "/tmp/probe", flag});
    return SubjectOf("probe.js", std::move(labels));
  }

  static std::string Output(Subject& subject) {
    struct Printed final : Observer {
      void OnOutput(Stream stream, std::string_view text) override {
        if (stream == Stream::kStdout) output += text;
      }
      std::string output;
    } printed;
    EXPECT_EQ(RunOnce(subject, {}, printed).value().message, "");
    return printed.output;
  }
};

TEST_P(MembersTest, ThisProfileWasRecorded) {
  for (const std::string& file : {std::string(kRecording), absl::StrCat(kFolder, "results.txt")}) {
    const std::string text = Read(file);
    EXPECT_THAT(text.substr(0, text.find('\n')), HasSubstr(absl::StrCat(" v", Major(), ".")));
  }
}

TEST_P(MembersTest, EachMemberIsThereAsInRealNodeOrIsAGap) {
  const Transcript run(*SubjectOf("exists.js", {Major()}));
  size_t right = 0;

  for (const std::string_view line : absl::StrSplit(run.output(), '\n', absl::SkipEmpty())) {
    if (line == "right") {
      ++right;
      continue;
    }
    // A gap is noted once, so that of a base class may have come with another heir.
    const size_t start = line.data() - run.output().data();
    const std::string name(line.substr(line.rfind(' ') + 1));
    EXPECT_TRUE(std::any_of(run.gaps().begin(), run.gaps().upper_bound(start), [&](auto& gap) {
      const bool needs_mark = gap.first != start && name[0] != '[';
      return absl::StrContains(gap.second, absl::StrCat(needs_mark ? "#" : "", name, " on line"));
    })) << line;
  }
  EXPECT_GT(right, 800);
}

TEST_P(MembersTest, EachUseOfAVerifiedMemberIsAsInRealNodeOrIsAGap) {
  const Digests recorded = RecordedOn(std::stoi(Major()));
  const std::string output =
      Output(*Probe("--except", UsesLeftToOtherProfiles(recorded, std::stoi(Major()))));
  const Words uses = absl::StrSplit(output, "\n@ ", absl::SkipEmpty());
  // The first shows the gaps that the probe itself causes, which excuse nothing.
  Words differing = {"fs existsSync 1"};
  for (const std::string& use : uses) {
    const std::string label = use.substr(0, use.find('\n'));
    ASSERT_TRUE(recorded.contains(label)) << label << " is not recorded: run members/record.js";
    if (recorded.at(label) != std::set{Digest(use.substr(label.size() + 1))}) {
      differing.push_back(label);
    }
  }

  // One subject, so that it is compiled once. Its random number picks the use.
  const auto alone = Probe("--one-of", differing);
  std::set<std::string> usual;
  for (size_t index = 0; index < differing.size(); ++index) {
    const Transcript run(
        *alone, (static_cast<double>(index) + 0.5) / static_cast<double>(differing.size()));
    std::set<std::string> gaps;
    for (const auto& [place, gap] : run.gaps()) gaps.insert(gap);
    if (index == 0) usual = gaps;
    EXPECT_THAT(run.output(), HasSubstr("@ " + differing[index] + "\n"));
    EXPECT_TRUE(index == 0 || !std::ranges::includes(usual, gaps))
        << "Run probe.js on real Node to see what it prints. We print:" << run.output();
  }
  EXPECT_THAT(uses, Contains(HasSubstr("process exit 0")));
  EXPECT_LT(differing.size(), uses.size() / 4);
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
