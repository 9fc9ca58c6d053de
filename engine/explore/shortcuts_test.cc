// The search's shortcuts against the plain enumeration and, for programs too large for
// that, against the search without them.

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/explore/check.h"
#include "engine/explore/explore.h"
#include "engine/explore/prove.h"
#include "engine/node/profile.h"
#include "engine/testing/enumeration.h"
#include "engine/testing/program_builder.h"
#include "engine/world/witness.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine::build {
namespace {

Step Request(int jobs, Body body) { return StartIo({.jobs = jobs}, std::move(body)); }

// One request of that many jobs for each number. Each prints its index.
Body Requests(const std::vector<int>& jobs) {
  Body body;
  for (const int count : jobs) body.push_back(Request(count, {Log(absl::StrCat(body.size()))}));
  return body;
}

// Requests among all that might tell when their hidden jobs end.
class RandomIoProgram {
 public:
  RandomIoProgram(uint64_t seed, int jobs) : random_(seed), jobs_left_(jobs) {}

  Body Make() {
    Body body = {On(CallbackKind::kUncaughtException, {Log("caught")})};
    while (jobs_left_ > 2) AddRequest(body);
    for (int i = random_.Below(3); i > 0; --i) AddStep(body);
    return body;
  }

 private:
  Body Callback() {
    Body body = {Log(absl::StrCat(callbacks_++))};
    if (random_.Below(2) == 0) AddStep(body);
    return body;
  }

  void AddRequest(Body& body) {
    const int jobs = std::min(jobs_left_, 1 + random_.Below(3));
    jobs_left_ -= jobs;
    body.push_back(Request(jobs, Callback()));
  }

  void AddStep(Body& body) {
    const int kind = random_.Below(10);
    if (kind < 3 && jobs_left_ > 0) return AddRequest(body);
    if (++others_ > 3) return;
    if (kind < 5) {
      body.push_back(SetImmediate(Callback()));
    } else if (kind < 7) {
      // Compilers differ in the order in which they evaluate arguments.
      const int delay_ms = 1 + random_.Below(2);
      body.push_back(SetTimeout(delay_ms, Callback()));
    } else if (kind == 7) {
      body.push_back(Busy(Millis(1)));
    } else if (kind == 8) {
      body.insert(body.end(), {SetImmediate(Callback()).As(0), Update(Op::Kind::kUnref, 0)});
    } else {
      body.insert(body.end(), {NextTick(Callback()), Throw()});
    }
  }

  SplitMix64 random_;
  int jobs_left_;
  int callbacks_ = 0;
  int others_ = 0;
};

std::unique_ptr<Subject> RandomIoSubject(int seed, int jobs) {
  return MainOn(NodeProfiles()[seed % NodeProfiles().size()].name,
                RandomIoProgram(seed, jobs).Make());
}

#ifdef __SANITIZE_ADDRESS__
constexpr int kUsualIoPrograms = 25;
#else
constexpr int kUsualIoPrograms = 100;
#endif

// Set TICKWISE_PROGRAMS for a longer run.
int IoProgramCount() {
  const char* count = std::getenv("TICKWISE_PROGRAMS");
  return count == nullptr ? kUsualIoPrograms : std::stoi(count);
}

bool KeepsToThreads(const Witness& witness) {
  std::set<OperationId> finished;
  for (const Witness::Reading& reading : witness.readings) {
    for (const OperationId id : reading.ready) {
      const auto older_finished = std::distance(finished.begin(), finished.lower_bound(id));
      if (id - older_finished >= kPoolThreads) return false;
      finished.insert(id);
    }
  }
  return true;
}

struct ListedStalls {
  StallByOutput stalls;
  uint64_t paths = 0;
};

// Expects a complete search, whose witnesses a pool of four can follow.
ListedStalls ListAll(Subject& subject, SearchOptions options = {}) {
  options.max_orders = 100'000;
  ListedStalls listing;
  const auto result = Explore(subject, options, [&](const Order& order) {
    listing.stalls[{order.lines, order.exit_code}] = order.stall.count();
    EXPECT_TRUE(order.stall_is_least);
    EXPECT_TRUE(KeepsToThreads(*ParseWitness(order.witness))) << order.witness;
    EXPECT_EQ(Record(subject, {.witness = order.witness}).lines, order.lines) << order.witness;
  });
  EXPECT_THAT(result->causes, testing::IsEmpty());
  listing.paths = result->paths;
  return listing;
}

StallByOutput UpTo(int64_t budget, StallByOutput stalls) {
  std::erase_if(stalls, [budget](const auto& each) { return each.second > budget; });
  return stalls;
}

TEST(ShortcutsTest, AgreeWithTheEnumeration) {
  constexpr int kBudget = 1;
  for (int seed = 0; seed < IoProgramCount(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    const std::unique_ptr<Subject> subject = RandomIoSubject(seed, /*jobs=*/5);
    const StallByOutput expected = Enumerate(*subject, kBudget);
    ASSERT_EQ(UpTo(kBudget, ListAll(*subject).stalls), expected);
    ASSERT_EQ(ListAll(*subject, {.max_stall = Millis(kBudget)}).stalls, expected);
  }
}

TEST(ShortcutsTest, AgreeWithTheEnumerationWhenJobsWaitForThreads) {
  for (const std::vector<int>& jobs : std::vector<std::vector<int>>{
           {2, 1, 1, 1, 1}, {1, 1, 1, 1, 2}, {1, 2, 1, 2, 1}, {1, 1, 1, 1, 1, 2}}) {
    const std::unique_ptr<Subject> subject = MainOn("node24", Requests(jobs));
    EXPECT_EQ(ListAll(*subject).stalls, Enumerate(*subject, 0)) << testing::PrintToString(jobs);
  }
}

TEST(ShortcutsTest, AgreeWithThePlainSearch) {
  for (int seed = 0; seed < IoProgramCount() / 5; ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    const std::unique_ptr<Subject> subject = RandomIoSubject(seed, /*jobs=*/6);
    ASSERT_EQ(ListAll(*subject).stalls, ListAll(*subject, {.takes_shortcuts = false}).stalls);
  }
}

// `check` has a shortcut of its own, and leaves out the paths that only lower a stall.
TEST(ShortcutsTest, LeaveEachVerdictAsItIs) {
  for (int seed = 0; seed < IoProgramCount(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    const std::unique_ptr<Subject> subject = RandomIoSubject(seed, /*jobs=*/5);
    const StallByOutput all = ListAll(*subject, {.takes_shortcuts = false}).stalls;
    for (const auto& [output, stall] : all) {
      auto [lines, exit_code] = output;
      const auto judgement = Check(*subject, {lines, exit_code}, {});
      ASSERT_EQ(judgement->verdict, Judgement::Verdict::kPossible);
      ASSERT_EQ(judgement->order.stall.count(), stall);
      std::ranges::rotate(lines, lines.end() - 1);
      ASSERT_EQ(Check(*subject, {lines, exit_code}, {})->verdict == Judgement::Verdict::kPossible,
                all.contains({lines, exit_code}));
    }
  }
}

// A bound on stall is where a proof that charges too much goes wrong.
TEST(ShortcutsTest, LeaveEachProofAsItIs) {
  std::map<ProofVerdict, int> verdicts;
  for (int seed = 0; seed < IoProgramCount(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    Body body = {SetTimeout(2 + seed % 3, {Exit(1)}).As(1),
                 Request(2 + seed % 2, {Update(Op::Kind::kCancel, 1)})};
    std::ranges::copy(RandomIoProgram(seed, /*jobs=*/4).Make(), std::back_inserter(body));
    const std::unique_ptr<Subject> subject = MainOn("node24", body);
    for (const Millis bound : {Millis(1), Millis(2), Millis(3)}) {
      const auto plain = Prove(*subject, {.max_stall = bound, .takes_shortcuts = false}, Millis(0));
      const auto proof = Prove(*subject, {.max_stall = bound}, Millis(0));
      ASSERT_EQ(proof->verdict, plain->verdict);
      ++verdicts[proof->verdict];
      if (proof->verdict != ProofVerdict::kRefuted) continue;
      const Order& failure = *proof->tests[0].counterexample;
      ASSERT_EQ(failure.stall, plain->tests[0].counterexample->stall);
      ASSERT_EQ(Record(*subject, {.witness = failure.witness}).result->exit_code, 1);
    }
  }
  EXPECT_GT(verdicts[ProofVerdict::kProved], 0);
  EXPECT_GT(verdicts[ProofVerdict::kRefuted], 0);
}

TEST(ShortcutsTest, AHiddenJobCanDrainTheTicksThatAThrowLeft) {
  const std::unique_ptr<Subject> subject =
      MainOn("node24", {On(CallbackKind::kUncaughtException, {}),
                        Request(3, {NextTick({Log("tick")}), Throw()}), Request(3, {Log("a")}),
                        Request(3, {Log("b")})});
  EXPECT_EQ(ListAll(*subject).stalls, ListAll(*subject, {.takes_shortcuts = false}).stalls);
}

TEST(ShortcutsTest, HiddenJobsCanAbsorbBusyTime) {
  // Hurried, the second request's last job would have to last through the first one's callback.
  const Body turns = {Log("first"), Busy(Millis(5)),
                      SetImmediate({SetImmediate({Log("second turn")})})};
  const std::unique_ptr<Subject> subject =
      MainOn("node24", {Request(2, turns), Request(2, {Log("late")})});
  const StallByOutput stalls = ListAll(*subject).stalls;
  EXPECT_EQ(stalls, Enumerate(*subject, 0));
  EXPECT_TRUE(stalls.contains({{"first", "second turn", "late"}, 0}));
}

// The first two requests start side by side, so either can be the first to queue its second job.
TEST(ShortcutsTest, StatesDifferByTheQueueForThreads) {
  const std::unique_ptr<Subject> subject = MainOn("node24", Requests({2, 2, 1, 1, 1, 1}));
  for (const auto& [second, last] : {std::pair("0", "1"), std::pair("1", "0")}) {
    const Observation observed{{"2", second, "3", "4", "5", last}, 0};
    EXPECT_EQ(Check(*subject, observed, {.takes_shortcuts = false})->verdict,
              Judgement::Verdict::kPossible);
  }
}

TEST(ShortcutsTest, NameTheLineThatOnlyTheThreadsRuleOut) {
  const auto judgement = Check(*MainOn("node24", Requests({1, 1, 1, 1, 1, 2})),
                               {{"5", "0", "1", "2", "3", "4"}, 0}, {});
  EXPECT_EQ(judgement->verdict, Judgement::Verdict::kImpossible);
  EXPECT_EQ(judgement->matched_lines, 0);
}

TEST(ShortcutsTest, TakeFewPathsForReadsSideBySide) {
  EXPECT_LT(ListAll(*MainOn("node24", Requests({4, 4, 4}))).paths, 25);
  const ListedStalls five = ListAll(*MainOn("node24", Requests({4, 4, 4, 4, 4})));
  EXPECT_EQ(five.stalls.size(), 120);
  EXPECT_LT(five.paths, 2000);

  const auto judgement = Check(*MainOn("node24", Requests(std::vector(8, 4))),
                               {{"7", "6", "5", "4", "3", "2", "1", "1"}, 0}, {});
  EXPECT_EQ(judgement->verdict, Judgement::Verdict::kImpossible);
  EXPECT_LT(judgement->paths, 500);
}

TEST(ShortcutsTest, TakeFewPathsForTimersWhoseOrderIsFixed) {
  Body body;
  for (int i = 5; i > 0; --i) body.push_back(SetTimeout(10 * i, {Log(absl::StrCat(i))}));
  const std::unique_ptr<Subject> subject = MainOn("node24", body);
  const ListedStalls listed = ListAll(*subject);
  EXPECT_EQ(listed.stalls, ListAll(*subject, {.takes_shortcuts = false}).stalls);
  EXPECT_EQ(listed.paths, 120);
}

TEST(ShortcutsTest, FindEveryOrderEvenIfTheBudgetLeavesStallsOpen) {
  Body body = Requests({4, 4, 4});
  body.push_back(SetTimeout(5, {Log("timer")}));
  bool has_open_stall = false;
  const auto result = Explore(*MainOn("node24", body), {.max_paths = 1000},
                              [&](const Order& order) { has_open_stall |= !order.stall_is_least; });
  EXPECT_THAT(result->causes, testing::ElementsAre(testing::HasSubstr("it had every order")));
  EXPECT_EQ(result->orders, 24);
  EXPECT_TRUE(has_open_stall);
}

}  // namespace
}  // namespace tickwise::engine::build
