#include "engine/world/witness.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine {
namespace {

using ::testing::HasSubstr;

// Users keep witnesses, so this text must open in every release.
TEST(WitnessTest, ReadsAndWritesVersionOne) {
  constexpr std::string_view kSample = "tw1.node24.00c0ffee.rx3r4p1j2jps1500s1c1";
  Witness expected{.profile = "node24", .fingerprint = 0xc0ffee};
  expected.readings.resize(4);
  expected.readings.push_back({Millis(4), false, {}});
  expected.readings.push_back({Millis(5), true, {2, 0}});
  expected.readings.push_back({Millis(5), true, {}});
  expected.script_clock = {Micros(1500), Micros(1501)};
  expected.choices = {1};

  EXPECT_EQ(*ParseWitness(kSample), expected);
  EXPECT_EQ(FormatWitness(expected), kSample);
}

TEST(WitnessTest, ReadsAndWritesVersionTwo) {
  constexpr std::string_view kSample = "tw2.node20-uv48.00c0ffee.p1jus1500uus1uh65536f";
  Witness expected{.profile = "node20-uv48", .fingerprint = 0xc0ffee};
  expected.readings.push_back({Millis(1), true, {0}});
  expected.script_clock = {Micros(1500), Micros(1501)};
  expected.busy_wait_readings = {0, 1, 1, 2};
  expected.pipe_write = PipeWrite::kWhenRead;
  expected.pipe_room = 65536;
  expected.splits_file_calls = true;

  EXPECT_EQ(*ParseWitness(kSample), expected);
  EXPECT_EQ(FormatWitness(expected), kSample);
  EXPECT_EQ(ParseWitness("tw2.node24.00c0ffee.w7")->pipe_write, PipeWrite::kOnRetry);
}

TEST(WitnessTest, ReadsAndWritesVersionThree) {
  constexpr std::string_view kSample = "tw3.node24.00c0ffee.p1m2000";
  Witness expected{.profile = "node24", .fingerprint = 0xc0ffee};
  expected.readings.push_back({Millis(1), true, {}});
  expected.mocha_timeout = Millis(2000);

  EXPECT_EQ(*ParseWitness(kSample), expected);
  EXPECT_EQ(FormatWitness(expected), kSample);
  EXPECT_FALSE(ParseWitness("tw2.node24.00c0ffee.m").ok());
}

TEST(WitnessTest, IgnoresTheWhiteSpaceOfAPastedLine) {
  EXPECT_TRUE(ParseWitness(" tw1.node24.00000000.rp\r\n").ok());
}

TEST(WitnessTest, NamesALaterVersion) {
  EXPECT_THAT(ParseWitness("tw4.x").status().message(), HasSubstr("version 4"));
}

TEST(WitnessTest, RefusesMalformedText) {
  for (const char* text :
       {"", "tw1", "tw1.node24.zz.r", "tw1.node24.0.q", "tw1.node24.0.f", "tw1.node24.0.x3",
        "tw1.node24.0.rj1", "tw1.node24.0.r99999999999999999999", "tw1.node24.0.r9000000000000",
        "tw1.node24.0.rx999999999999", "tw1.node24.0.pj99999999999"}) {
    EXPECT_EQ(ParseWitness(text).status().code(), absl::StatusCode::kInvalidArgument) << text;
  }
}

}  // namespace
}  // namespace tickwise::engine
