#include "runtimes/runtime_info.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::runtimes {
namespace {

using ::testing::HasSubstr;

TEST(RuntimeInfoTest, EachReleaseHasItsProfile) {
  EXPECT_EQ(*ProfileOfNode("8.10.0", "1.19.1"), "node8");
  EXPECT_EQ(*ProfileOfNode("10.22.0", "1.39.0"), "node10");
  EXPECT_EQ(*ProfileOfNode("14.20.1", "1.44.2"), "node14");
  EXPECT_EQ(*ProfileOfNode("16.20.2", "1.44.2"), "node16");
  EXPECT_EQ(*ProfileOfNode("18.16.1", "1.44.2"), "node18");
  EXPECT_EQ(*ProfileOfNode("20.9.0", "1.46.0"), "node20");
  EXPECT_EQ(*ProfileOfNode("v24.16.0", "1.52.1"), "node24");
  EXPECT_EQ(*ProfileOfNode("26.10.0", "1.52.1"), "node26");
}

TEST(RuntimeInfoTest, TheProfileFollowsLibuv) {
  EXPECT_EQ(*ProfileOfNode("20.2.0", "1.44.2"), "node18");
  EXPECT_EQ(*ProfileOfNode("18.18.0", "1.46.0"), "node20");
  EXPECT_EQ(*ProfileOfNode("18.20.8", "1.52.1"), "node22");
}

TEST(RuntimeInfoTest, RefusesANodeBetweenProfiles) {
  EXPECT_THAT(ProfileOfNode("11.14.0", "1.27.0").status().message(), HasSubstr("--profile"));
  EXPECT_FALSE(ProfileOfNode("14.20.1", "1.52.1").ok());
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
