#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtimes/sample/comparison.h"
#include "runtimes/sample/sampler.h"

namespace tickwise::sample {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// One run, as a script's rule sees it.
struct View {
  // At each of the script's three points.
  std::vector<int> ms;
  // From 0.
  int run;
};

// A script that exists only as a rule for what it prints.
class FakeScript final : public hunt::Runner {
 public:
  using Rule = std::function<std::string(const View&)>;

  explicit FakeScript(Rule rule, bool is_old_node = false)
      : rule_(std::move(rule)), is_old_node_(is_old_node) {}

  absl::StatusOr<hunt::RunRecord> Run(const hunt::RunRequest& request) override {
    if (is_old_node_ && request.survey) return absl::FailedPreconditionError("it is too old");
    hunt::RunRecord record;
    View view = {.ms = {}, .run = runs_++};
    for (int line = 0; line < 3; ++line) {
      const hunt::PointId id = absl::StrCat("point0000", line);
      view.ms.push_back(request.delays.contains(id) ? request.delays.at(id) : 0);
      if (!request.survey) continue;
      record.points.push_back(
          {.id = id, .owner = {}, .type = "Timeout", .file = "a.js", .line = line, .call = 1});
    }
    record.outcome.out = rule_(view);
    return record;
  }

 private:
  const Rule rule_;
  const bool is_old_node_;
  int runs_ = 0;
};

Sample SampleOf(FakeScript::Rule rule, SampleOptions options = {}) {
  FakeScript script(std::move(rule));
  Sampler sampler(script, std::move(options));
  EXPECT_TRUE(sampler.Search().ok());
  return sampler.Result();
}

std::array<ComparedSample, 2> DiffOf(FakeScript a, FakeScript b,
                                     const SampleOptions& options = {}) {
  Sampler first(a, options);
  Sampler second(b, options);
  EXPECT_TRUE(first.Search().ok() && second.Search().ok());
  return Compare(first, second).value();
}

// Each as "LINES@STALL", with "?" after one that is not confirmed.
std::vector<std::string> Brief(const std::vector<Order>& orders) {
  std::vector<std::string> list;
  for (const Order& order : orders) {
    list.push_back(absl::StrCat(absl::StrJoin(order.output.lines, ","), "@",
                                hunt::TotalMs(order.delays), order.confirmed ? "" : "?"));
  }
  return list;
}

std::string TwoRaces(const View& view) {
  return absl::StrCat(view.ms[0] >= 7 ? "A" : "a", view.ms[2] >= 150 ? "B" : "b");
}

TEST(SamplerTest, FindsEachOrderWithItsLeastDelayAndTheOneThatTakesTwo) {
  const Sample sample = SampleOf(TwoRaces);
  ASSERT_THAT(Brief(sample.orders), ElementsAre("ab@0", "Ab@7", "aB@150", "AB@157"));
  EXPECT_THAT(sample.orders[1].conditions,
              ElementsAre("7 ms pass before the timer from a.js:0 fires"));
}

TEST(SamplerTest, FindsAnOrderThatALongerDelayHides) {
  const auto rule = [](const View& view) {
    return view.ms[1] < 40 ? "early" : view.ms[1] < 42 ? "between" : "late";
  };
  EXPECT_THAT(Brief(SampleOf(rule).orders), ElementsAre("early@0", "between@40", "late@42"));
}

TEST(SamplerTest, LeavesOutOrdersBeyondTheBound) {
  EXPECT_THAT(Brief(SampleOf(TwoRaces, {.max_stall_ms = 150}).orders),
              ElementsAre("ab@0", "Ab@7", "aB@150"));
}

TEST(SamplerTest, KeepsToItsRuns) {
  for (int runs = 1; runs < 80; ++runs) {
    const Sample sample = SampleOf(TwoRaces, {.budget = {.runs = runs}});
    EXPECT_EQ(sample.runs, runs);
    EXPECT_EQ(sample.end, Sample::End::kRunLimit);
  }
}

TEST(SamplerTest, AnOrderThatComesByChanceIsNotConfirmed) {
  const auto rule = [](const View& view) { return view.run == 3 ? "odd" : "usual"; };
  EXPECT_THAT(Brief(SampleOf(rule).orders), ElementsAre("usual@0", "odd@200?"));
}

TEST(SamplerTest, APortMakesNoNewOrderButACountDoes) {
  const auto rule = [](const View& view) {
    return absl::StrCat("port ", 40000 + view.run, "\ngot ", view.ms[0] >= 9 ? 0 : 1, "\n");
  };
  const Sample sample = SampleOf(rule, {.sought = Sought{.lines = {"port 1", "got 0"}}});
  ASSERT_THAT(Brief(sample.orders), ElementsAre(HasSubstr("got 1@0"), HasSubstr("got 0@9")));
  EXPECT_EQ(sample.orders[1].match, Order::Match::kButForVaryingNumbers);
  EXPECT_THAT(sample.notes, Contains(HasSubstr("\"port #\"")));
}

TEST(SamplerTest, GivesUpOnAScriptThatPrintsRandomWords) {
  const Sample sample = SampleOf([](const View& view) { return std::string(view.run + 1, 'x'); });
  EXPECT_EQ(sample.runs, 5);
  EXPECT_THAT(sample.notes, Contains(HasSubstr("other lines in every run")));
}

TEST(SamplerTest, TheSoughtOutputMustMatchInItsExitCodeToo) {
  const auto match = [](int exit_code) {
    const Sought sought = {.lines = {"ab"}, .exit_code = exit_code};
    return SampleOf(TwoRaces, {.sought = sought}).orders.at(0).match;
  };
  EXPECT_EQ(match(0), Order::Match::kExactly);
  EXPECT_EQ(match(1), Order::Match::kNo);
}

std::string LateFrom20(const View& view) { return view.ms[0] >= 20 ? "late" : "early"; }
std::string AlwaysEarly(const View& /*view*/) { return "early"; }
std::string AlwaysLate(const View& /*view*/) { return "late"; }

TEST(ComparisonTest, AnOrderThatTheOtherNeverPrintsIsADifference) {
  const auto sides = DiffOf(FakeScript(LateFrom20), FakeScript(AlwaysEarly));
  EXPECT_THAT(Brief(sides[0].only), ElementsAre("late@20"));
  EXPECT_THAT(sides[1].only, IsEmpty());
}

TEST(ComparisonTest, AnOrderThatTheOtherSampleMissedIsNoDifference) {
  const auto only_at_21 = [](const View& view) { return view.ms[0] == 21 ? "late" : "early"; };
  const auto sides = DiffOf(FakeScript(LateFrom20), FakeScript(only_at_21));
  ASSERT_THAT(Brief(sides[1].sample.orders), ElementsAre("early@0"));
  EXPECT_FALSE(Differ(sides));
  EXPECT_THAT(sides[0].undecided, IsEmpty());
}

TEST(ComparisonTest, ASampleThatWasCutShortDecidesNothing) {
  const auto early_if_slow = [](const View& view) { return view.ms[2] > 0 ? "early" : "late"; };
  const auto late_if_slow = [](const View& view) { return view.ms[2] > 0 ? "late" : "early"; };
  const auto sides =
      DiffOf(FakeScript(late_if_slow), FakeScript(early_if_slow), {.budget = {.runs = 4}});
  EXPECT_FALSE(Differ(sides));
  EXPECT_THAT(Brief(sides[0].undecided), ElementsAre("early@0"));
}

TEST(ComparisonTest, ANodeThatTakesNoDelaysDiffersOnlyByWhatTheOtherCannotPrint) {
  EXPECT_FALSE(Differ(DiffOf(FakeScript(LateFrom20), FakeScript(AlwaysLate, true))));
  EXPECT_FALSE(Differ(DiffOf(FakeScript(LateFrom20), FakeScript(AlwaysEarly, true))));
  EXPECT_TRUE(Differ(DiffOf(FakeScript(AlwaysEarly), FakeScript(AlwaysLate, true))));
}

}  // namespace
}  // namespace tickwise::sample
