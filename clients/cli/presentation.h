// How the API's messages appear, for people and as JSON.
#ifndef TICKWISE_CLIENTS_CLI_PRESENTATION_H_
#define TICKWISE_CLIENTS_CLI_PRESENTATION_H_

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>

#include "clients/files/json.h"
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

// "1 order", "2 orders".
std::string Count(uint64_t count, std::string_view noun);

// Spells out control characters, so that users' text cannot break a layout or drive a terminal.
std::string Printable(std::string_view text);

// With spaces after it, up to `width` characters.
std::string PadRight(std::string_view text, size_t width);

// "with 2 ms of stall, if ...", or "with no stall".
std::string DescribeCondition(const v1::Order& order);

// Its lines, its exit code unless that is 0, and its witness; indented, to follow a heading.
std::string FormatOrder(const v1::Order& order);

// "incomplete: CAUSES. It covers ...", to follow "The search is".
std::string DescribeIncomplete(const v1::Exploration& exploration);

JsonObject OrderJson(const v1::Order& order);
JsonObject EventJson(const v1::Event& event);

template <typename Strings>
void PrintWarnings(const Strings& warnings) {
  for (const std::string& warning : warnings) std::cerr << "tickwise: warning: " << warning << "\n";
}

}  // namespace tickwise

#endif  // TICKWISE_CLIENTS_CLI_PRESENTATION_H_
