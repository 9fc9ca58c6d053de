// The testee for a server of the tickwise.v1 API. Run and, for a program, the scheduling RPCs must
// give an allowed order, and Explore must list exactly the table's orders. All but Run may be
// unimplemented. The runner calls it from several threads at once.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "conformance/table/table.h"
#include "conformance/testees/model.h"
#include "conformance/testees/testee.h"

namespace tickwise::conformance {

class ServiceTestee final : public Testee {
 public:
  // What becomes of "unsupported" or `unknown` on a case that is not marked `inexact`.
  enum class Unanswered { kSkips, kFails };

  // `judge` decides about orders that a partial list lacks.
  ServiceTestee(std::string name, Model server, Model judge, Unanswered unanswered)
      : Testee(std::move(name), server.profile()),
        server_(std::move(server)),
        judge_(std::move(judge)),
        unanswered_(unanswered) {}

  Finding Test(const Case& entry, const Expectation& expectation) const override;

 private:
  bool MustAnswer(const Expectation& expectation) const {
    return unanswered_ == Unanswered::kFails && !expectation.inexact;
  }
  Finding TestEachCall(const Case& entry, const Expectation& expectation) const;
  Finding TestRun(const Case& entry, const Expectation& expectation) const;
  Finding TestSchedulingRpcs(const Case& entry, const Expectation& expectation) const;
  Finding TestExplore(const Case& entry, const Expectation& expectation) const;
  Finding TestCheck(const Case& entry, const Expectation& expectation) const;

  Model server_;
  Model judge_;
  Unanswered unanswered_;
};

}  // namespace tickwise::conformance
