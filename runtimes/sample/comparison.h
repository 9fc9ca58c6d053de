// Finds the orders that one real Node printed and another does not. That a sample lacks an order
// may be bad luck, so each is first tried on the other Node. `diff` calls it, on the main thread.

#pragma once

#include <array>
#include <vector>

#include "absl/status/statusor.h"
#include "runtimes/sample/sample.h"
#include "runtimes/sample/sampler.h"

namespace tickwise::sample {

struct ComparedSample {
  Sample sample;
  // Orders that came every time here, and never on the other Node, not even with their delays.
  std::vector<Order> only = {};
  // Orders that the other Node did not print, but was not given a fair chance to.
  std::vector<Order> undecided = {};
};

inline bool Differ(const std::array<ComparedSample, 2>& sides) {
  return !sides[0].only.empty() || !sides[1].only.empty();
}

// Both have searched.
absl::StatusOr<std::array<ComparedSample, 2>> Compare(Sampler& first, Sampler& second);

}  // namespace tickwise::sample
