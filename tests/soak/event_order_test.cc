#include "tests/soak/event_order.h"

#include <initializer_list>
#include <string_view>
#include <utility>

#include "gtest/gtest.h"

namespace tickwise::tests {
namespace {

// Judges these events, each a sequence number and a line, where three of each were due.
bool Passes(std::initializer_list<std::pair<uint64_t, std::string_view>> received) {
  google::protobuf::RepeatedPtrField<v1::Event> events;
  for (const auto& [sequence, line] : received) {
    v1::Event& event = *events.Add();
    event.set_sequence(sequence);
    if (!line.empty()) event.add_lines(line);
  }
  EventOrder order;
  return order.Take(events).ok() && order.CheckComplete(3, 3).ok();
}

TEST(EventOrderTest, PassesEveryEventOnceAndInOrder) {
  EXPECT_TRUE(Passes({{1, "1"}, {2, "2"}, {3, "3"}}));
}

TEST(EventOrderTest, NoticesALoss) {
  EXPECT_FALSE(Passes({{1, "1"}, {3, "3"}}));
  EXPECT_FALSE(Passes({{1, "1"}, {2, "2"}}));
  EXPECT_FALSE(Passes({{1, "1"}, {2, "2"}, {3, ""}}));
}

TEST(EventOrderTest, NoticesARepeat) {
  EXPECT_FALSE(Passes({{1, "1"}, {2, "2"}, {2, "2"}, {3, "3"}}));
  EXPECT_FALSE(Passes({{1, "1"}, {2, "2"}, {3, "2"}}));
  EXPECT_FALSE(Passes({{1, "1"}, {2, "2"}, {3, "3"}, {4, ""}}));
}

TEST(EventOrderTest, NoticesAnotherOrder) {
  EXPECT_FALSE(Passes({{1, "1"}, {3, "2"}, {2, "3"}}));
  EXPECT_FALSE(Passes({{1, "1"}, {2, "3"}, {3, "2"}}));
}

}  // namespace
}  // namespace tickwise::tests
