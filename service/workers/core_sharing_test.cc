#include "service/workers/core_sharing.h"

#include <algorithm>
#include <list>

#include "absl/time/clock.h"
#include "gtest/gtest.h"

namespace tickwise::service {
namespace {

using Claim = CoreSharing::Claim;

// Polls until each claim has been seen with a core. Gives up only after far too long.
bool EachGetsATurn(std::list<Claim>& claims) {
  const absl::Time give_up = absl::Now() + absl::Seconds(60);
  for (Claim& claim : claims) {
    while (!claim.AwaitCore()) {
      if (absl::Now() > give_up) return false;
    }
  }
  return true;
}

TEST(CoreSharingTest, ANewIdentityGetsACoreAtOnceHoweverManyCallsAnotherHas) {
  CoreSharing sharing(2);
  std::list<Claim> greedy;
  while (greedy.size() < 60) greedy.emplace_back(sharing, "greedy");
  // Two seats for fresh calls, and two more if this test is held up for long.
  EXPECT_LE(std::ranges::count_if(greedy, &Claim::has_core), 4);

  Claim modest(sharing, "modest");

  EXPECT_TRUE(modest.has_core());
  modest.Release();
  EXPECT_GE(std::ranges::count_if(greedy, &Claim::has_core), 2);
}

TEST(CoreSharingTest, NoCallAndNoIdentityStarves) {
  CoreSharing sharing(1);
  std::list<Claim> claims;
  for (const char* identity : {"a", "a", "a", "b", "c", "c"})
    claims.emplace_back(sharing, identity);

  EXPECT_TRUE(EachGetsATurn(claims));
}

TEST(CoreSharingTest, ASmallCallDoesNotWaitForALongOneOfItsOwnIdentity) {
  CoreSharing sharing(1);
  const Claim long_call(sharing, "");
  absl::SleepFor(absl::Milliseconds(300));

  const Claim small_call(sharing, "");

  EXPECT_TRUE(small_call.has_core());
  EXPECT_TRUE(long_call.has_core());
}

TEST(CoreSharingTest, ACallThatWaitsForItsReaderGivesWay) {
  CoreSharing sharing(1);
  Claim stalled(sharing, "a");
  stalled.set_idle(true);

  const Claim working(sharing, "a");

  EXPECT_TRUE(working.has_core());
}

}  // namespace
}  // namespace tickwise::service
