#include "engine/node/profile.h"

#include <algorithm>
#include <array>

namespace tickwise::engine {
namespace {

// Each profile is the next newer one, less what that one changed.

constexpr NodeProfile Named(NodeProfile profile, std::string_view name, std::string_view node,
                            std::string_view libuv) {
  profile.name = name;
  profile.node_version = node;
  profile.libuv_version = libuv;
  return profile;
}

constexpr NodeProfile kNode24 = Named({}, "node24", "24.16.0", "1.52.1");

constexpr NodeProfile kNode26 = [] {
  NodeProfile profile = Named(kNode24, "node26", "26.10.0", "1.52.1");
  profile.check_entry_drain = CheckEntryDrain::kEitherWay;
  profile.read_file_jobs = 1;
  return profile;
}();

constexpr NodeProfile kNode22 = Named(kNode24, "node22", "22.22.3", "1.52.1");

constexpr NodeProfile kNode20 = [] {
  NodeProfile profile = Named(kNode22, "node20", "20.20.2", "1.46.0");
  profile.fixes_due_timer_handles = false;
  profile.main_module_runs_in_poll = true;
  return profile;
}();

constexpr NodeProfile kNode18 = [] {
  NodeProfile profile = Named(kNode20, "node18", "18.16.1", "1.44.2");
  profile.timers_end_iteration = false;
  return profile;
}();

constexpr NodeProfile kNode16 = Named(kNode18, "node16", "16.20.2", "1.44.2");
constexpr NodeProfile kNode14 = Named(kNode16, "node14", "14.20.1", "1.44.2");

constexpr NodeProfile kNode12 = [] {
  NodeProfile profile = Named(kNode14, "node12", "12.22.6", "1.40.0");
  profile.retries_pending_after_poll = false;
  return profile;
}();

constexpr NodeProfile kNode10 = [] {
  NodeProfile profile = Named(kNode12, "node10", "10.22.0", "1.39.0");
  profile.drains_between_callbacks = false;
  profile.first_poll_never_blocks = false;
  profile.drains_after_main_throws = false;
  profile.check_entry_drain = CheckEntryDrain::kNever;
  return profile;
}();

constexpr NodeProfile kNode8 = [] {
  NodeProfile profile = Named(kNode10, "node8", "8.10.0", "1.19.1");
  profile.has_refresh_and_immediate_ref = false;
  profile.interval_counts_from_start = false;
  profile.fatal_error_keeps_exit_code = false;
  profile.resumes_in_a_tick = true;
  profile.rejection_queues_a_tick = true;
  return profile;
}();

constexpr std::array kProfiles = {kNode8,  kNode10, kNode12, kNode14, kNode16,
                                  kNode18, kNode20, kNode22, kNode24, kNode26};

}  // namespace

std::span<const NodeProfile> NodeProfiles() { return kProfiles; }

const NodeProfile* FindNodeProfile(std::string_view name) {
  const auto* found = std::ranges::find(kProfiles, name, &NodeProfile::name);
  return found == kProfiles.end() ? nullptr : found;
}

}  // namespace tickwise::engine
