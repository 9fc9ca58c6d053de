// Each sample must print, on every profile, what `record` saw the real Node of that version print.

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "engine/explore/explore.h"
#include "engine/js/node/script_subject.h"
#include "engine/loop/run.h"
#include "engine/node/profile.h"
#include "gtest/gtest.h"

namespace tickwise::engine {
namespace {

const std::filesystem::path kSamples = "engine/js/std_test/samples";

std::string Read(const std::filesystem::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<std::string> SampleNames() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(kSamples)) {
    if (entry.path().extension() == ".js") names.push_back(entry.path().stem());
  }
  return names;
}

struct Printed final : Observer {
  void OnOutput(Stream stream, std::string_view text) override {
    (stream == Stream::kStdout ? output : errors) += text;
  }

  std::string output;
  std::string errors;
};

using SampleTest = testing::TestWithParam<std::string>;

TEST_P(SampleTest, PrintsWhatRealNodePrinted) {
  const Script script{.files = {{"sample.js", Read(kSamples / (GetParam() + ".js"))}},
                      .entry = "sample.js"};
  std::string recorded;
  for (const NodeProfile& profile : NodeProfiles()) {
    const auto recording = kSamples / absl::StrCat(GetParam(), ".", profile.name, ".txt");
    if (std::filesystem::exists(recording)) recorded = Read(recording);
    if (recorded.empty()) continue;

    Printed printed;
    const auto result = RunOnce(*MakeScriptSubject(script, profile).value(), {}, printed).value();

    EXPECT_EQ(printed.output, recorded) << profile.name << "\n" << printed.errors << result.message;
  }
  EXPECT_NE(recorded, "");
}

TEST(SearchedSampleTest, TheRewritesOfASearchChangeNoOutput) {
  const Script script{.files = {{"a.js", Read(kSamples / "rewritten.js")}}, .entry = "a.js"};
  std::string printed;

  const auto search =
      Explore(*MakeScriptSubject(script, *FindNodeProfile("node12")).value(), {},
              [&](const Order& order) { printed += absl::StrJoin(order.lines, "\n"); });

  ASSERT_TRUE(search.ok());
  EXPECT_EQ(printed + "\n", Read(kSamples / "rewritten.node12.txt"));
}

TEST(SearchedSampleTest, CodeThatIsTheSameInBothEnginesLeavesASearchComplete) {
  for (const std::string name : {"exact-values", "for-await"}) {
    const Script script{.files = {{"a.js", Read(kSamples / (name + ".js"))}}, .entry = "a.js"};
    std::string printed;

    const auto search =
        Explore(*MakeScriptSubject(script, *FindNodeProfile("node24")).value(), {},
                [&](const Order& order) { printed += absl::StrJoin(order.lines, "\n"); });

    EXPECT_EQ(absl::StrJoin(search.value().causes, "; "), "") << name;
    EXPECT_EQ(printed + "\n", Read(kSamples / (name + ".node12.txt")));
  }
}

INSTANTIATE_TEST_SUITE_P(Std, SampleTest, testing::ValuesIn(SampleNames()));

}  // namespace
}  // namespace tickwise::engine
