// Shares the machine's cores between identities, and then between each one's calls. The kernel
// shares by process, so whoever started the most scripts would get the most time, and the server's
// own threads would wait behind them all. Here only a few calls compute at once, and the others are
// paused. It has no thread: the worker runner's calls move it on as they poll. Thread-safe.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace tickwise::service {

// Calls that have just begun, and those that have had their first quarter of a second, each get
// `cores` seats. So a small call never waits for a long one, and no flood of them starves it.
class CoreSharing {
  using Clock = std::chrono::steady_clock;
  struct Team;

 public:
  // One call's claim on a core. Only the call's own thread uses it.
  class Claim {
   public:
    // `worker` is stopped while the claim has no core. Without one, the caller uses AwaitCore.
    Claim(CoreSharing& sharing, const std::string& identity, pid_t worker = 0);
    Claim(const Claim&) = delete;
    ~Claim() { Release(); }

    // Moves the turns on, and says how soon to call it again.
    absl::Duration Poll();
    bool has_core() const;
    // Whether its identity has more calls than there are cores.
    bool is_one_of_a_crowd() const;
    // Waits for a moment at most. False if the claim still has no core.
    bool AwaitCore();
    // For a call whose time is up, so that it can report. Only the first use counts.
    void Hurry();
    // While the call waits for its reader, it gets only a core that nobody else wants.
    void set_idle(bool idle) { idle_ = idle; }
    // Lets the worker run on. Call it before the worker is reaped, and its id can be reused.
    void Release();

   private:
    friend CoreSharing;

    CoreSharing& sharing_;
    const std::string identity_;
    const pid_t worker_;
    std::atomic<bool> idle_ = false;
    bool hurried_ = false;
    // The rest is guarded by the sharing's mutex. The team is null after Release.
    Team* team_ = nullptr;
    bool running_ = true;
    Clock::duration used_{0};
    uint64_t place_in_line_ = 0;
  };

  // With 0, all that this process may use.
  explicit CoreSharing(size_t cores);

 private:
  enum Lane : uint8_t { kFresh, kLong };
  // The claims of one identity.
  struct Team {
    size_t claims = 0;
    std::array<uint64_t, 2> place_in_line{};
    // In the lane that is being dealt.
    size_t seats = 0;
  };

  static Lane LaneOf(const Claim& claim);
  static void SetRunning(Claim& claim, bool running);
  void RotateIfDue();
  // Call before a change to the claims, and Deal after it.
  void Charge() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Deal() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Deal(Lane lane) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const size_t cores_;
  std::atomic<Clock::time_point> next_rotation_{};
  absl::Mutex mutex_;
  std::vector<Claim*> claims_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Team> teams_ ABSL_GUARDED_BY(mutex_);
  Clock::time_point charged_until_ ABSL_GUARDED_BY(mutex_);
  uint64_t end_of_line_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace tickwise::service
