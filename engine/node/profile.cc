#include "engine/node/profile.h"

#include <algorithm>

namespace tickwise::engine {
namespace {

struct LibuvEra {
  std::string_view name;
  std::array<int, 3> since;
};

// kListed, kVariants and kLibuvEras, from profiles.js.
#include "engine/node/profiles.inc"

template <typename Predicate>
const NodeProfile* Find(Predicate fits) {
  for (const std::span<const NodeProfile> group : {NodeProfiles(), {kVariants}}) {
    if (const auto found = std::ranges::find_if(group, fits); found != group.end()) return &*found;
  }
  return nullptr;
}

}  // namespace

std::span<const NodeProfile> NodeProfiles() { return kListed; }

const NodeProfile* FindNodeProfile(std::string_view name) {
  return Find([name](const NodeProfile& profile) { return profile.name == name; });
}

const NodeProfile* MatchNodeProfile(int node_major, std::array<int, 3> libuv_version) {
  std::string_view era;
  for (const LibuvEra& each : kLibuvEras) {
    if (each.since <= libuv_version) era = each.name;
  }
  return Find([&](const NodeProfile& profile) {
    return profile.first_major <= node_major && node_major <= profile.last_major &&
           profile.libuv_era == era;
  });
}

}  // namespace tickwise::engine
