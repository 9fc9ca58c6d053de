#include "cli/units.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace tickwise::cli {
namespace {

struct Multiple {
  std::string_view name;
  uint64_t factor;
};

// Those that FormatQuantity prefers come first.
constexpr auto kByteMultiples = std::to_array<Multiple>({{"TiB", uint64_t{1} << 40},
                                                         {"GiB", 1 << 30},
                                                         {"MiB", 1 << 20},
                                                         {"KiB", 1 << 10},
                                                         {"B", 1},
                                                         {"TB", 1'000'000'000'000},
                                                         {"GB", 1'000'000'000},
                                                         {"MB", 1'000'000},
                                                         {"kB", 1000}});
constexpr auto kTimeMultiples = std::to_array<Multiple>(
    {{"d", 86'400'000}, {"h", 3'600'000}, {"min", 60'000}, {"s", 1000}, {"ms", 1}, {"m", 60'000}});

std::span<const Multiple> MultiplesOf(Unit unit) {
  if (unit == Unit::kBytes) return kByteMultiples;
  if (unit == Unit::kMilliseconds) return kTimeMultiples;
  return {};
}

}  // namespace

std::optional<uint64_t> ParseQuantity(std::string_view text, Unit unit) {
  if (uint64_t whole = 0; absl::SimpleAtoi(text, &whole)) return whole;
  text = absl::StripAsciiWhitespace(text);
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string_view name = absl::StripAsciiWhitespace(text.substr(digits));
  double number = 0;
  if (!absl::SimpleAtod(text.substr(0, digits), &number)) return std::nullopt;
  for (const Multiple& multiple : MultiplesOf(unit)) {
    const double value = std::round(number * static_cast<double>(multiple.factor));
    if (absl::EqualsIgnoreCase(name, multiple.name) && value < 0x1p64) {
      return static_cast<uint64_t>(value);
    }
  }
  return std::nullopt;
}

std::string_view DescribeQuantity(Unit unit) {
  if (unit == Unit::kBytes) return "a size such as 2GiB, 500MB or 4096";
  if (unit == Unit::kMilliseconds) return "a time such as 500ms, 90s, 10min or 2h";
  return "a whole number that is not negative";
}

std::string FormatQuantity(uint64_t value, Unit unit) {
  for (const auto& [name, factor] : MultiplesOf(unit)) {
    if (value != 0 && value % factor == 0) return absl::StrCat(value / factor, name);
  }
  return absl::StrCat(value);
}

}  // namespace tickwise::cli
