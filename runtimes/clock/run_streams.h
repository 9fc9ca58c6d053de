// The stdin, stdout and stderr of a run: pipes that we read, or our own. Used by RunOnClock, on its
// thread.
#pragma once

#include <termios.h>

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "base/spawn.h"
#include "runtimes/clock/shared_clock.h"

namespace tickwise::shared_clock {

class RunStreams {
 public:
  RunStreams() = default;
  RunStreams(const RunStreams&) = delete;
  RunStreams& operator=(const RunStreams&) = delete;
  ~RunStreams();

  // One of these, before the command starts.
  absl::Status Capture(size_t max_bytes, base::SpawnRequest& request);
  void PassThrough(SharedClock& clock);

  // Waits up to `nap` for output, and reads some. Returns whether there was any.
  bool Read(Nanos nap);

  // For a command that we ended, and that so could not undo its changes.
  void RestoreTerminal() const;

  std::string& out() { return pipes_[0].text; }
  std::string& err() { return pipes_[1].text; }

 private:
  struct Pipe {
    // We keep both, so it never ends.
    std::array<int, 2> ends = {-1, -1};
    std::string text;
  };

  std::array<Pipe, 2> pipes_;
  size_t max_bytes_ = 0;
  std::optional<termios> terminal_;
};

}  // namespace tickwise::shared_clock
