// A Testee is what a conformance run tests against one profile: a real runtime, or a server of our
// API. The runner gives it each case, from several threads at once, and gets a Finding back.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "conformance/table/table.h"

namespace tickwise::conformance {

enum class CaseStatus { kPass, kFail, kError, kSkip };

// An order that failed, and the allowed one that it follows longest.
struct Comparison {
  Order expected;
  Order actual;
};

// What a testee made of one case.
struct Finding {
  CaseStatus status = CaseStatus::kPass;
  // One line. For a pass it is a note, if there is any.
  std::string message;
  // Whole lines, such as a side-by-side comparison.
  std::string details;
  // Each distinct order that the testee printed.
  std::vector<Order> observed;
  // A pass, but only with orders that Node reaches by a long stall.
  bool suspicious = false;
  // The JavaScript that shows a failure.
  std::string script;
  std::optional<Comparison> comparison;
  // The names that the case needs and the runtime lacks.
  std::vector<std::string> missing;
};

class Testee {
 public:
  Testee(std::string name, std::string profile)
      : name_(std::move(name)), profile_(std::move(profile)) {}
  virtual ~Testee() = default;

  const std::string& name() const { return name_; }
  const std::string& profile() const { return profile_; }

  // Thread-safe.
  virtual Finding Test(const Case& entry, const Expectation& expectation) const = 0;

 private:
  std::string name_;
  std::string profile_;
};

}  // namespace tickwise::conformance
