// Keeps what is known against each test: the leads that wait, the inquiry under way, and how
// earlier ones ended. The search calls it, on its one thread.

#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "runtimes/hunt/exploration.h"
#include "runtimes/hunt/findings.h"
#include "runtimes/hunt/inquiry.h"

namespace tickwise::hunt {

// A file as a whole is called by its path, and the command by its words.
Test TestOf(const TestKey& key, const TestResult& result, const Findings& findings);

class Casebook {
 public:
  Casebook(const InquiryContext& context, Exploration& exploration)
      : context_(context), exploration_(exploration) {}

  void AddLead(Lead lead);

  // Lets the inquiries whose trials are answered go on, and opens those that can start.
  // `side_by_side` says whether runs have overlapped.
  void Advance(bool side_by_side);

  std::vector<Trial*> OpenTrials();
  std::set<TestKey> UnderInquiry() const;
  int flaky() const;

  // A test that failed beside another run, and could not be made to fail alone.
  const std::optional<TestKey>& disturbed() const { return disturbed_; }
  // Whether some test cannot run without the other files.
  bool files_depend() const { return files_depend_; }

  // Sets `flaky`, `timed_out` and `unconfirmed`, and returns the tests that are in them.
  std::set<TestKey> Report(Findings& findings) const;

 private:
  struct Case {
    std::deque<Lead> leads;
    std::unique_ptr<Inquiry> inquiry;
    std::optional<Cause> cause;
    std::optional<TestResult> unexplained;
    int dead_ends = 0;

    const std::optional<Cause>& BestCause() const;
    bool Wants(const Lead& lead) const;
  };

  void Close(const TestKey& test, Case& of_test, bool side_by_side);

  const InquiryContext& context_;
  Exploration& exploration_;
  std::map<TestKey, Case> cases_;
  std::optional<TestKey> disturbed_;
  bool files_depend_ = false;
};

}  // namespace tickwise::hunt
