// Converts what a run says of its errors and tests into the API's messages. The handlers of Run and
// of the searches use these, from any thread.
#pragma once

#include "base/text.h"
#include "engine/loop/run_result.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::service {

inline void Write(const engine::Failure& failure, v1::Failure& message) {
  message.set_message(base::ToUtf8(failure.message));
  message.set_file(base::ToUtf8(failure.file));
  message.set_line(failure.line);
}

inline v1::TestRunner ToMessage(engine::TestRunner runner) {
  if (runner == engine::TestRunner::kNone) return v1::TEST_RUNNER_UNSPECIFIED;
  return runner == engine::TestRunner::kNode ? v1::TEST_RUNNER_NODE : v1::TEST_RUNNER_MOCHA;
}

}  // namespace tickwise::service
