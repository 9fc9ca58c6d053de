// Shows what is inside a hosted loop: what it has yet to run, and what it has run. LoopCalls calls
// these for GetLoop and ExportLoop, while it holds the loop's lock.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "service/loops/recorded_loop.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

void WritePending(const engine::HostedLoop& hosted, v1::GetLoopResponse& response);
absl::Status WriteHistory(const RecordedLoop& loop, std::string_view profile,
                          v1::ExportLoopResponse& response);

}  // namespace tickwise::service
