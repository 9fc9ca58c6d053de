// All that a hosted loop has done, for ExportHistory: each callback with its operations, and each
// answer of its world. Once it is too long it is dropped whole, since a part could not be run.
// HostedLoop adds to it, and it outlives the loop. Not thread-safe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/loop/event.h"
#include "engine/program/program.h"
#include "engine/world/witness.h"

namespace tickwise::engine {

class History {
 public:
  // One run of a callback. In its operations, `callback` is the id of the callback that is
  // scheduled, and `handle` that of the one that is acted on. Ids count from 1.
  struct Run {
    // 0 for the main script and for calls from outside.
    CallbackId callback = 0;
    CallbackKind kind = CallbackKind::kMain;
    std::vector<Op> ops;
  };
  // What reached the loop from outside, for the first poll after `readings` readings.
  struct Arrival {
    size_t readings = 0;
    // Cancel calls, which acted at once. If empty, it is the next Run of kind kExternal.
    std::vector<Op> cancels;
  };
  struct Contents {
    // By id, from 1.
    std::vector<std::string> labels;
    std::vector<Run> runs;
    // The last run is unfinished while its callback is due.
    size_t finished_runs = 0;
    std::vector<Arrival> arrivals;
    // The last iteration that began while the loop was held open; 0 if none did.
    uint64_t last_held_iteration = 0;
    Witness answers;
  };

  explicit History(size_t max_bytes) : max_bytes_(max_bytes) {}

  // Null once it is dropped.
  const Contents* contents() const { return dropped_ ? nullptr : &contents_; }
  // For the world to record into.
  Witness& answers() { return contents_.answers; }
  // An estimate.
  size_t bytes() const;
  void Drop();

  void BeginRun(const Event& event);
  // `label` is for the callback that `op` schedules, if any.
  void AddOp(const Op& op, std::string_view label);
  void EndRun() { ++contents_.finished_runs; }
  void AddArrival();
  // A Cancel call. It gets a callback of its own if it comes `in_poll`, and else joins the last.
  void AddCancel(CallbackId target, bool in_poll);
  void NoteHeld(uint64_t iteration) { contents_.last_held_iteration = iteration; }

 private:
  // Gives whether the history is still kept.
  bool Grow(size_t bytes);

  const size_t max_bytes_;
  Contents contents_;
  size_t bytes_ = 0;
  bool dropped_ = false;
};

// Adds `op` to a callback's body, ahead of a throw or an exit that ends it.
void InsertLast(Op op, std::vector<Op>& body);

}  // namespace tickwise::engine
