// The testee for any command that runs a script: each of its runs must print an allowed order. The
// runner calls it from several threads at once.
#pragma once

#include <utility>

#include "conformance/table/table.h"
#include "conformance/testees/model.h"
#include "conformance/testees/runtime.h"
#include "conformance/testees/testee.h"

namespace tickwise::conformance {

class RuntimeTestee final : public Testee {
 public:
  RuntimeTestee(Runtime runtime, Model judge)
      : Testee(runtime.name, judge.profile()),
        runtime_(std::move(runtime)),
        judge_(std::move(judge)) {}

  Finding Test(const Case& entry, const Expectation& listed) const override;

 private:
  Finding JudgeRuns(const Case& entry, const Expectation& expectation,
                    const StagedCase& staged) const;
  void NoteLongStall(const Case& entry, Finding& finding) const;

  Runtime runtime_;
  Model judge_;
};

}  // namespace tickwise::conformance
