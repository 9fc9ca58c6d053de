// Reads and writes sizes and times with their units, such as 2GiB and 90s. The command line's
// parser and `serve` call these, on any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tickwise::cli {

// What a number without a unit counts.
enum class Unit : uint8_t { kNone, kBytes, kMilliseconds };

// A whole number, or any number with a unit, in either case of letters. Nothing for other text.
std::optional<uint64_t> ParseQuantity(std::string_view text, Unit unit);

// For an error, such as "a size such as 2GiB, ...".
std::string_view DescribeQuantity(Unit unit);

// In the largest unit that keeps it whole.
std::string FormatQuantity(uint64_t value, Unit unit);

}  // namespace tickwise::cli
