// A program is callbacks written as lists of operations, so that scheduling can be tried without
// JavaScript. Plain data: the service reads it from a request, and a guest runs it.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "engine/loop/event.h"
#include "engine/node/io_request.h"
#include "engine/world/time.h"

namespace tickwise::engine {

// One step of a callback. Fields that its kind does not mention are ignored.
struct Op {
  // Witnesses depend on these numbers: only append.
  enum class Kind : uint8_t {
    // Prints `text` and a newline.
    kLog,
    // Schedule `callback`; timers take `delay_ms` as a script would pass it, I/O takes `io`. All
    // but ticks, microtasks and closes can bind `handle`, which replaces what it named before.
    kSetTimeout,
    kSetInterval,
    kSetImmediate,
    kNextTick,
    kQueueMicrotask,
    kStartIo,
    kCloseHandle,
    // Act on `handle`. Where it is unbound, or its object has no such method (any of them on I/O,
    // refresh on an immediate), they do nothing.
    kCancel,
    kRef,
    kUnref,
    kRefresh,
    // Works for `duration`.
    kBusy,
    // Throws an Error with `text`.
    kThrow,
    // process.exit(`exit_code`).
    kExit,
    // Makes `callback` the one listener of `event`: kBeforeExit, kExit or kUncaughtException.
    kListen,
  };
  static constexpr uint32_t kNoHandle = std::numeric_limits<uint32_t>::max();

  Kind kind = Kind::kLog;
  std::string text;
  // An index into Program::callbacks.
  CallbackId callback = 0;
  // Handles are numbered densely from 0.
  uint32_t handle = kNoHandle;
  double delay_ms = 0;
  IoRequest io;
  Micros duration{0};
  int exit_code = 0;
  CallbackKind event = CallbackKind::kExit;

  // Done this many times in a row, on runs first_run to last_run of its callback (from 1).
  uint32_t repeat = 1;
  uint64_t first_run = 1;
  uint64_t last_run = std::numeric_limits<uint64_t>::max();
};

struct ProgramCallback {
  std::string label;
  std::vector<Op> ops;
};

// Callbacks refer to each other by index, so that nesting has no depth. The first is the main
// script. Whoever builds a program from outside input checks the indexes.
struct Program {
  std::vector<ProgramCallback> callbacks;
};

}  // namespace tickwise::engine
