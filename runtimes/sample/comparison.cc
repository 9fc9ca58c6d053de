#include "runtimes/sample/comparison.h"

#include <algorithm>
#include <cstdint>

#include "base/status_macros.h"
#include "runtimes/hunt/token.h"

namespace tickwise::sample {
namespace {

enum class Finding : uint8_t { kPrints, kDoesNotPrint, kUndecided };

// An order's delays are the least on its own Node, and the other may break a tie the other way.
absl::StatusOr<bool> PrintsWithDelaysOf(const Order& order, Sampler& other) {
  for (const int more : {0, 1, 2, 5 + hunt::TotalMs(order.delays) / 4}) {
    hunt::Delays delays = order.delays;
    for (auto& [id, ms] : delays) ms = std::min(ms + more, hunt::kMaxDelayMs);
    ASSIGN_OR_RETURN(const bool prints, other.Prints(order.output, delays));
    if (prints) return true;
  }
  return false;
}

absl::StatusOr<Finding> TryOnOther(const Order& order, const Sampler& own, Sampler& other) {
  if (other.HasPrinted(order.output)) return Finding::kPrints;
  if (!other.takes_delays()) {
    if (!order.delays.empty()) return Finding::kUndecided;
    // What the other prints with no delay is possible here too, so timing alone may explain both.
    const auto is_possible_here = [&](const Order& its) { return own.HasPrinted(its.output); };
    if (std::ranges::any_of(other.Result().orders, is_possible_here)) return Finding::kUndecided;
  }
  const absl::StatusOr<bool> prints = PrintsWithDelaysOf(order, other);
  if (absl::IsCancelled(prints.status())) return Finding::kUndecided;
  RETURN_IF_ERROR(prints.status());
  if (*prints) return Finding::kPrints;
  return order.confirmed && other.IsDependable() ? Finding::kDoesNotPrint : Finding::kUndecided;
}

absl::Status CompareWith(const Sampler& own, Sampler& other, ComparedSample& compared) {
  for (const Order& order : compared.sample.orders) {
    ASSIGN_OR_RETURN(const Finding finding, TryOnOther(order, own, other));
    if (finding == Finding::kDoesNotPrint) compared.only.push_back(order);
    if (finding == Finding::kUndecided) compared.undecided.push_back(order);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::array<ComparedSample, 2>> Compare(Sampler& first, Sampler& second) {
  first.PrepareComparison(second);
  std::array<ComparedSample, 2> sides = {{{first.Result()}, {second.Result()}}};
  RETURN_IF_ERROR(CompareWith(first, second, sides[0]));
  RETURN_IF_ERROR(CompareWith(second, first, sides[1]));
  return sides;
}

}  // namespace tickwise::sample
