#include "runtimes/runtime_info.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "engine/node/profile.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::runtimes {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

RuntimeInfo Node(std::string version) { return {.product = "Node", .node_version = version}; }

TEST(RuntimeInfoTest, EachProfileStandsForTheReleasesThatItWasMeasuredOn) {
  for (const engine::NodeProfile& profile : engine::NodeProfiles()) {
    EXPECT_EQ(ProfileOfNode(profile.node_version, profile.libuv_version).value(), profile.name);
    EXPECT_THAT(WarningsAbout(Node(std::string(profile.node_version))), IsEmpty());
  }
}

TEST(RuntimeInfoTest, ANodeOnAnotherLibuvGetsAVariantOfItsOwnProfile) {
  EXPECT_EQ(*ProfileOfNode("14.21.3", "1.42.0"), "node14-uv43");
  EXPECT_EQ(*ProfileOfNode("16.20.2", "1.44.1"), "node16-uv43");
  EXPECT_EQ(*ProfileOfNode("20.2.0", "1.44.2"), "node20-uv44");
  EXPECT_EQ(*ProfileOfNode("18.18.0", "1.46.0"), "node18-uv45");
  EXPECT_EQ(*ProfileOfNode("v20.20.2", "1.52.1-dev"), "node20-uv48");
}

TEST(RuntimeInfoTest, ANodeNewerThanEveryProfileGetsTheNewestAndAWarning) {
  const engine::NodeProfile& newest = engine::NodeProfiles().back();
  const std::string version = absl::StrCat(newest.last_major + 1, ".0.0-pre");

  EXPECT_EQ(ProfileOfNode(version, newest.libuv_version).value(), newest.name);
  EXPECT_THAT(WarningsAbout(Node(version)), ElementsAre(HasSubstr("newer than every profile")));
}

TEST(RuntimeInfoTest, RefusesANodeBetweenProfiles) {
  EXPECT_THAT(ProfileOfNode("11.14.0", "1.27.0").status().message(), HasSubstr("--profile"));
  EXPECT_FALSE(ProfileOfNode("10.22.0", "1.52.1").ok());
  EXPECT_FALSE(ProfileOfNode("", "").ok());
}

TEST(RuntimeInfoTest, ReadsTheProbesLineAmongOthers) {
  const RuntimeInfo info =
      ProbeRuntime(R"(printf 'hello\nruntime\tBun\t1.3\t24.3.0\t1.48.0\t/bin/bun\n'; :)").value();
  EXPECT_EQ(info.product, "Bun");
  EXPECT_EQ(info.node_version, "24.3.0");
  EXPECT_EQ(info.executable, "/bin/bun");
  EXPECT_FALSE(info.IsNode());
}

TEST(RuntimeInfoTest, SaysWhyACommandRunsNoScript) {
  EXPECT_THAT(ProbeRuntime("no-such-runtime").status().message(), HasSubstr("exited with 127"));
}

}  // namespace
}  // namespace tickwise::runtimes
