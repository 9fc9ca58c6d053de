#ifndef TICKWISE_ENGINE_NODE_PROFILE_H_
#define TICKWISE_ENGINE_NODE_PROFILE_H_

#include <cstdint>
#include <span>
#include <string_view>

namespace tickwise::engine {

// When ticks that a handled throw left behind run, if no other callback comes first.
enum class CheckEntryDrain : uint8_t { kNever, kAlways, kEitherWay };

// How one Node version with one libuv version schedules. The defaults are Node 24's.
struct NodeProfile {
  std::string_view name;
  // The releases that the profile was measured on.
  std::string_view node_version;
  std::string_view libuv_version;

  // libuv 1.45: timers run once before the loop and then end each iteration.
  bool timers_end_iteration = true;
  // libuv 1.48: a timers phase fixes the due handles first, so none fires twice.
  bool fixes_due_timer_handles = true;
  // libuv 1.44.2: the pending queue runs again after poll.
  bool retries_pending_after_poll = true;

  // Node 11: one libuv handle serves all timer lists, fractions of a delay are cut, and ticks and
  // microtasks drain between timers and between immediates.
  bool drains_between_callbacks = true;
  // Node 12: start-up leaves a wake-up pending.
  bool first_poll_never_blocks = true;
  bool drains_after_main_throws = true;
  CheckEntryDrain check_entry_drain = CheckEntryDrain::kAlways;

  // Node 10 added timeout.refresh(), immediate.ref() and immediate.unref().
  bool has_refresh_and_immediate_ref = true;
  // Otherwise an interval counts from the end of its callback.
  bool interval_counts_from_start = true;
  // Whether a fatal error during process.exit(code) leaves that code, rather than 1.
  bool fatal_error_keeps_exit_code = true;
  // Node 8: a throw leaves the rest of a timer list or immediate batch to a tick.
  bool resumes_in_a_tick = false;
  // Node 8: a rejection queues a tick that drains microtasks and reports it.
  bool rejection_queues_a_tick = false;

  // Whether an ES module's body runs from a poll phase, after its file was read, or before the
  // loop.
  bool main_module_runs_in_poll = false;
  // Pool jobs for fs.readFile of a small file.
  int read_file_jobs = 4;
};

inline constexpr std::string_view kDefaultProfile = "node24";

// Oldest first.
std::span<const NodeProfile> NodeProfiles();
// Null if there is none of that name.
const NodeProfile* FindNodeProfile(std::string_view name);

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_NODE_PROFILE_H_
