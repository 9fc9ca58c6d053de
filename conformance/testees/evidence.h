// Makes a real Node print each order of a case, which is what lets an order into a table. Recording
// and verifying call it on the runner's threads.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "conformance/table/table.h"
#include "conformance/testees/model.h"
#include "conformance/testees/runtime.h"
#include "conformance/testees/testee.h"

namespace tickwise::conformance {

struct Recording {
  // Only orders that the runtime printed, least stall first.
  Expectation expectation;
  // Why it is partial, and where the runtime and the model disagree.
  std::vector<std::string> notes;
};

// An unmodelled case only runs under Schedules, and the model is not asked. Any other
// is run, and each order that Explore lists is replayed on Node. That result is partial unless the
// search was complete and Node printed exactly its orders. UNIMPLEMENTED if the case has no
// faithful script for this runtime.
absl::StatusOr<Recording> RecordOrders(const Case& entry, const Runtime& runtime,
                                       const Model& model);

// Tests the table instead of the runtime: a real Node must print every listed order, by itself or
// under replay, and no order that the table forbids.
class TableVerifier final : public Testee {
 public:
  TableVerifier(Runtime node, Model model)
      : Testee(node.name, model.profile()), node_(std::move(node)), model_(std::move(model)) {}

  Finding Test(const Case& entry, const Expectation& listed) const override;

 private:
  Runtime node_;
  Model model_;
};

}  // namespace tickwise::conformance
