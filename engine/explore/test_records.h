// What the runs of a proof have shown of each test so far, and from that, which waiting paths still
// matter. The subject as a whole counts as one more test, with no name. Only Prove uses this, on
// its thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/explore/explore.h"

namespace tickwise::engine {

struct TestRecord {
  std::string name;
  Site site = kNoSite;
  // No fork or gap of this stage or a later one has any bearing on the test.
  int end_stage = 0;
  bool seen_to_pass = false;
  bool seen_skipped = false;
  // The failing run of least stall.
  std::optional<Order> counterexample;
  // The cause of a gap that makes this run doubtful, if it has one.
  std::string doubt;
  // An underpriced run has failed it, so it waits for the search at the real price.
  bool is_suspect = false;
  // If the underpriced search has proved it: the reason.
  std::optional<std::string> early_proof;
};

class TestRecords {
 public:
  // One test's failure in one run.
  struct Failed {
    size_t record = 0;
    Failure failure;
    // The stage in which it ended.
    int stage = 0;
  };

  TestRecords();

  // Takes in all but the failures, which it returns. `stage` is the one that the run reached.
  std::vector<Failed> Note(const RunResult& run, int stage);

  // The search needs the forks of `stage` that have less stall than this. A covered one can only
  // find a known failure with less stall, unless it `may_be_new`.
  int64_t WantedStall(int stage, bool may_be_new) const;

  // The first is the subject as a whole.
  std::vector<TestRecord>& all() { return records_; }
  const std::vector<TestRecord>& all() const { return records_; }

 private:
  // The name, the site, and how many tests before it in the run have both.
  using Key = std::tuple<std::string, Site, int>;

  size_t Find(const Key& key);

  std::vector<TestRecord> records_;
  std::map<Key, size_t> by_key_;
  int latest_stage_ = 0;
};

}  // namespace tickwise::engine
