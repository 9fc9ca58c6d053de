// The cases of `conform --generate`, and a testee that shrinks those that fail. The command makes
// them on the main thread, and the runner's threads call the testee.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "conformance/table/table.h"
#include "conformance/testees/model.h"
#include "conformance/testees/testee.h"

namespace tickwise::conformance {

// Random programs, named generated/SEED-INDEX. They list no order, so Check judges each.
std::vector<Case> GenerateCases(uint64_t count, uint64_t seed,
                                const std::vector<std::string>& profiles);

// Reports a failed generated case by the smallest program that the testee still fails.
class ShrinkingTestee final : public Testee {
 public:
  ShrinkingTestee(std::unique_ptr<Testee> testee, Model judge)
      : Testee(testee->name(), testee->profile()),
        testee_(std::move(testee)),
        judge_(std::move(judge)) {}

  Finding Test(const Case& entry, const Expectation& expectation) const override;

 private:
  bool RunsToItsEnd(const Case& entry) const;
  std::string BugReport(const Case& entry, const Finding& finding) const;

  std::unique_ptr<Testee> testee_;
  Model judge_;
};

}  // namespace tickwise::conformance
