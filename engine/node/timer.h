// The state of one Node timer, and the links that hold it in a list. Timers creates and changes it,
// and guests keep a pointer to it. Only the thread that drives the loop may touch it.
#pragma once

#include <cstdint>

#include "engine/loop/event.h"
#include "engine/world/time.h"

namespace tickwise::engine {

// A place in a circular list of timers, whose head is a bare link.
struct TimerLink {
  TimerLink* previous = nullptr;
  TimerLink* next = nullptr;

  void MakeHead() { previous = next = this; }
  bool IsEmptyHead() const { return next == this; }
  bool IsLinked() const { return next != nullptr; }

  void Unlink() {
    if (!IsLinked()) return;
    previous->next = next;
    next->previous = previous;
    previous = next = nullptr;
  }
  void MoveToBackOf(TimerLink& head) {
    Unlink();
    previous = head.previous;
    next = &head;
    previous->next = this;
    head.previous = this;
  }
};

// Node's Timeout object. A guest may read any field, and may write the three that stand for
// properties which scripts write.
struct Timer : TimerLink {
  static constexpr double kUnenrolled = -1;

  // _idleTimeout, in milliseconds. Writable.
  double delay_ms = 1;
  // _idleStart plus the delay, rounded up.
  Time due;
  Callback callback;
  // Whether _repeat is set. Writable.
  bool repeats = false;
  // Whether _onTimeout is set. Writable.
  bool has_callback = true;
  bool refed = true;
  // It has fired or was cleared, and is not counted as live.
  bool destroyed = true;
  // Only before Node 11.
  bool called = false;
  bool closed_own_handle = false;
  bool due_is_rounded = false;
  // A reference count: one until the guest releases the timer, and one while the loop runs it.
  uint8_t pins = 1;

  CallbackKind kind() const { return repeats ? CallbackKind::kInterval : CallbackKind::kTimeout; }
};

}  // namespace tickwise::engine
