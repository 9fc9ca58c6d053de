// Judges whether any timing makes a subject fail or, if it is a test file, each of its tests. It is
// a search that ignores output. The service calls this for the Prove RPC; it works on the calling
// thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/explore/explore.h"

namespace tickwise::engine {

enum class ProofVerdict : uint8_t { kProved, kRefuted, kUnknown, kSkipped };

struct TestProof {
  // Empty for the subject as a whole.
  std::string name;
  SourceLocation location;
  ProofVerdict verdict = ProofVerdict::kUnknown;
  // For people, with every verdict.
  std::string reason;
  // If refuted. It has an error, and no lines.
  std::optional<Order> counterexample;
  bool seen_to_pass = false;
};

struct Proof {
  ProofVerdict verdict = ProofVerdict::kUnknown;
  std::vector<TestProof> tests;
  Exploration search;
  TestRunner runner = TestRunner::kNone;
};

// Fails as Explore does, unless a test ends before the first run meets what we do not model. A
// subject that turns out to be written for Mocha stays set to run under it.
absl::StatusOr<Proof> Prove(Subject& subject, const SearchOptions& options, Millis mocha_timeout);

}  // namespace tickwise::engine
