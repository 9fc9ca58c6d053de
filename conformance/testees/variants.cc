#include "conformance/testees/variants.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "engine/node/profile.h"

namespace tickwise::conformance {
namespace {

constexpr uint64_t kMostOrders = 100;

// Empty if the search fails, as for a script that is not modelled.
Expectation Search(const Case& entry, const Model& model) {
  const absl::StatusOr<v1::ExploreResponse> search = model.Explore(entry, kMostOrders);
  Expectation found{.partial = !search.ok() || !search->result().complete()};
  if (!search.ok()) return found;
  for (const v1::Order& order : search->orders()) found.orders.push_back(Order::From(order));
  return found;
}

}  // namespace

std::optional<Expectation> OrdersChangedByLibuv(const Case& entry, const Model& model) {
  const std::string listed(engine::ListedProfileOf(model.profile()));
  if (listed == model.profile() || entry.unmodelled) return std::nullopt;
  Expectation own = Search(entry, model);
  if (std::ranges::is_permutation(own.orders, Search(entry, {model.client(), listed}).orders)) {
    return std::nullopt;
  }
  return own;
}

}  // namespace tickwise::conformance
