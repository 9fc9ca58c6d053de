#include "engine/explore/check.h"

#include "engine/testing/program_builder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine::build {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Verdict = Judgement::Verdict;

Judgement JudgeRace(const Observation& observed, const SearchOptions& options = {}) {
  const Body race = {Log("main"), SetTimeout(5, {Log("timeout")}),
                     SetImmediate({Log("immediate")})};
  return *Check(*MainOn("node24", race), observed, options);
}

TEST(CheckTest, ARareOrderIsPossibleWithItsStall) {
  const Judgement judgement = JudgeRace({{"main", "timeout", "immediate"}, 0});

  EXPECT_EQ(judgement.verdict, Verdict::kPossible);
  EXPECT_EQ(judgement.order.stall, Millis(5));
}

TEST(CheckTest, NamesTheFirstImpossibleLineAndWhatCouldComeNext) {
  const Judgement judgement = JudgeRace({{"main", "other"}, {}});

  EXPECT_EQ(judgement.verdict, Verdict::kImpossible);
  EXPECT_EQ(judgement.matched_lines, 1);
  EXPECT_THAT(judgement.possible_next_lines, ElementsAre("immediate", "timeout"));
  EXPECT_THAT(judgement.reason, HasSubstr("line 2, \"other\", cannot come next"));
}

TEST(CheckTest, OutputThatIsTooShortOrTooLongIsImpossible) {
  EXPECT_THAT(JudgeRace({{"main", "timeout"}, {}}).reason, HasSubstr("cannot end after line 2"));
  EXPECT_THAT(JudgeRace({{"main", "timeout", "immediate", "more"}, {}}).reason,
              HasSubstr("what can: the end of the output"));
}

TEST(CheckTest, AWrongExitCodeIsImpossible) {
  const Judgement judgement = JudgeRace({{"main", "immediate", "timeout"}, 1});

  EXPECT_EQ(judgement.verdict, Verdict::kImpossible);
  EXPECT_THAT(judgement.possible_exit_codes, ElementsAre(0));
}

TEST(CheckTest, ABudgetOrABoundGivesUnknownAndNeverImpossible) {
  const Observation rare{{"main", "timeout", "immediate"}, {}};

  EXPECT_EQ(JudgeRace(rare, {.max_paths = 1}).verdict, Verdict::kUnknown);
  EXPECT_EQ(JudgeRace(rare, {.max_stall = Millis(4)}).verdict, Verdict::kUnknown);
}

TEST(CheckTest, AnUnrefedImmediateBehindABlockingPollGivesUnknown) {
  const Body body = {
      SetImmediate({SetTimeout(50, {Log("timeout")}), SetImmediate({Log("immediate")}).As(0),
                    Update(Op::Kind::kUnref, 0)})};

  const Judgement judgement = *Check(*MainOn("node24", body), {{"neither"}, {}}, {});

  EXPECT_EQ(judgement.verdict, Verdict::kUnknown);
  EXPECT_THAT(judgement.reason, HasSubstr("wake early"));
}

TEST(CheckTest, ACarriageReturnThatTheProgramPrintsNeedNotBeObserved) {
  EXPECT_EQ(Check(*MainOn("node24", {Log("a\r")}), {{"a"}, {}}, {})->verdict, Verdict::kPossible);
}

}  // namespace
}  // namespace tickwise::engine::build
