// How much of a server one identity may take, within its Limits. Each field is a flag of `tickwise
// serve` that begins with --quota-. They are fixed at the start, so any thread may read them.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>

namespace tickwise::service {

struct Quota {
  static constexpr uint64_t kNone = std::numeric_limits<uint64_t>::max();

  uint64_t Of(const std::string& identity) const {
    const auto own = by_identity.find(identity);
    return own == by_identity.end() ? usual : own->second;
  }

  uint64_t usual = kNone;
  std::map<std::string, uint64_t> by_identity = {};
};

struct Quotas {
  Quota loops = {};
  Quota loop_memory_bytes = {};
  Quota runs = {};
  Quota searches = {};
  Quota streams = {};
};

}  // namespace tickwise::service
