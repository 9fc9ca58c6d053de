// How the API's messages appear on the command line, for people and as JSON. The commands call
// these on the main thread.
#pragma once

#include <iostream>
#include <string>

#include "base/json.h"
#include "tickwise/v1/event.pb.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

// Its lines, its exit code unless that is 0, and its witness; indented, to follow a heading.
std::string FormatOrder(const v1::Order& order);

// "job.js:4: MESSAGE", with each line after the first behind `indent`.
std::string FormatFailure(const v1::Failure& failure, const std::string& indent);
base::JsonObject FailureJson(const v1::Failure& failure);

// "incomplete: CAUSES. It covers ...", to follow "The search is".
std::string DescribeIncomplete(const v1::Exploration& exploration);

base::JsonObject OrderJson(const v1::Order& order);
base::JsonObject EventJson(const v1::Event& event);

template <typename Strings>
void PrintWarnings(const Strings& warnings) {
  for (const std::string& warning : warnings) std::cerr << "tickwise: warning: " << warning << "\n";
}

}  // namespace tickwise::cli
