// The API's values in words for people. The command line and the conformance harness put them into
// their reports, on any thread.
#pragma once

#include <string>

#include "tickwise/v1/event.pb.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise {

// "timers", "next_tick", "possible".
std::string NameOf(v1::Phase phase);
std::string NameOf(v1::CallbackKind kind);
std::string NameOf(v1::EndReason reason);
std::string NameOf(v1::Verdict verdict);

// Whether a real process ends in this way too.
bool EndedByItself(const v1::RunResult& result);

// "with 2 ms of stall, if ...", or "with no stall".
std::string DescribeCondition(const v1::Order& order);

}  // namespace tickwise
