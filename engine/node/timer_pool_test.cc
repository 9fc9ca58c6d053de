#include "engine/node/timer_pool.h"

#include <vector>

#include "gtest/gtest.h"

namespace tickwise::engine {
namespace {

TEST(TimerPoolTest, TimersKeepTheirFieldsWhileThePoolGrows) {
  constexpr CallbackId kCount = 100'000;
  const auto delay_of = [](CallbackId id) { return 1.5 + id * 7 % 3000; };
  TimerPool pool;
  std::vector<Timer*> timers;
  for (CallbackId id = 0; id < kCount; ++id) {
    timers.push_back(&pool.Take(delay_of(id)));
    timers.back()->callback.id = id;
  }

  for (CallbackId id = 0; id < kCount; ++id) {
    ASSERT_EQ(timers[id]->callback.id, id);
    ASSERT_EQ(timers[id]->delay_ms, delay_of(id));
  }
}

TEST(TimerPoolTest, ATimerThatIsGivenBackIsUsedAgainAsNew) {
  TimerPool pool;
  Timer& first = pool.Take(5);
  Timer& second = pool.Take(5);
  second.repeats = true;
  pool.GiveBack(first);
  pool.GiveBack(second);

  const Timer& again = pool.Take(7);

  EXPECT_EQ(&again, &second);
  EXPECT_EQ(again.delay_ms, 7);
  EXPECT_FALSE(again.repeats);
  EXPECT_FALSE(again.IsLinked());
}

}  // namespace
}  // namespace tickwise::engine
