// The Node profiles as the loop sees them: each difference between versions is a named field. The
// values come from profiles.js, which the build turns into constants. The loop, the service and the
// code that identifies a real Node read them, on any thread.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace tickwise::engine {

// When ticks that a handled throw left behind run, if no other callback comes first.
enum class CheckEntryDrain : uint8_t { kNever, kAlways, kEitherWay };

// How one Node version with one libuv version schedules.
struct NodeProfile {
  std::string_view name;
  // The releases that the profile was measured on.
  std::string_view node_version;
  std::string_view libuv_version;
  // The releases that it stands for.
  int first_major = 0;
  int last_major = 0;
  std::string_view libuv_era;

  // libuv 1.44.2: the pending queue runs again after poll.
  bool retries_pending_after_poll = false;
  // libuv 1.45: timers run once before the loop and then end each iteration.
  bool timers_end_iteration = false;
  // libuv 1.48: a timers phase fixes the due handles first, so none fires twice.
  bool fixes_due_timer_handles = false;

  // Node 11: one libuv handle serves all timer lists, fractions of a delay are cut, and ticks and
  // microtasks drain between timers and between immediates.
  bool drains_between_callbacks = false;
  // Node 12: start-up leaves a wake-up pending.
  bool first_poll_never_blocks = false;
  bool drains_after_main_throws = false;
  CheckEntryDrain check_entry_drain = CheckEntryDrain::kNever;

  // Node 10 added timeout.refresh(), immediate.ref() and immediate.unref().
  bool has_refresh_and_immediate_ref = false;
  // Otherwise an interval counts from the end of its callback.
  bool interval_counts_from_start = false;
  // Whether a fatal error during process.exit(code) leaves that code, rather than 1.
  bool fatal_error_keeps_exit_code = false;
  // Node 8: a throw leaves the rest of a timer list or immediate batch to a tick.
  bool resumes_in_a_tick = false;
  // Node 8: a rejection queues a tick that drains microtasks and reports it.
  bool rejection_queues_a_tick = false;

  // Whether an ES module's body runs from a poll phase, after its file was read, or before the
  // loop.
  bool main_module_runs_in_poll = false;
  // Pool jobs for fs.readFile of a small file.
  int read_file_jobs = 1;
};

inline constexpr std::string_view kDefaultProfile = "node24";

// The listed profiles, oldest first. Each from node12 on also has variants, such as node20-uv48:
// the same Node on the libuv of another era.
std::span<const NodeProfile> NodeProfiles();
// A listed profile or a variant. Null if there is none of that name.
const NodeProfile* FindNodeProfile(std::string_view name);
// Null if none stands for that pair. A version is its major, minor and patch number.
const NodeProfile* MatchNodeProfile(int node_major, std::array<int, 3> libuv_version);

// "node20" for "node20-uv48". Any other name stays as it is.
inline std::string_view ListedProfileOf(std::string_view name) {
  return name.substr(0, name.find("-uv"));
}

}  // namespace tickwise::engine
