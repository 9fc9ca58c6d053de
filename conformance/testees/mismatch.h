// Finds and describes where a printed order departs from the allowed ones, for the message of a
// failed case. The testees call it on the runner's threads.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "conformance/table/table.h"

namespace tickwise::conformance {

// An order, and how it came about.
struct Sighting {
  // Who printed it: "Run", "run 3".
  std::string source;
  Order order;
  // The phase of each line; empty if unknown.
  std::vector<std::string> phases;
};

// Where an order leaves all that are allowed.
struct Departure {
  size_t matched_lines = 0;
  // What could come instead.
  std::vector<std::string> next_lines;
  std::vector<int> exit_codes;
};

Departure FindDeparture(const Order& order, const std::vector<Order>& allowed);

// `Run: line 2 is "b" (check phase), where only "a" or "c" can come`.
std::string DescribeDeparture(const Sighting& sighting, const Departure& departure);

// The same for a sampled list, which proves no order impossible.
std::string DescribeUnseen(const Sighting& sighting, const Departure& departure, int schedules);

// The first of the allowed orders that `order` follows longest. Requires that there is one.
const Order& ClosestOrder(const Order& order, const std::vector<Order>& allowed);

// The sighting beside the allowed order that it follows longest, with the first difference marked.
std::string SideBySide(const Sighting& sighting, const std::vector<Order>& allowed);

// `[a, b]`, with the exit code unless it is 0.
std::string Summarize(const Order& order);

}  // namespace tickwise::conformance
