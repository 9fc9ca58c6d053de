// The memory that all processes of a run share: the clock, and who waits for it. The supervisor,
// the keeper and every thread that has loaded the library use it at once, with no lock, since any
// of them may be killed. All come from one build, so the layout needs no version.
#pragma once

#include <netinet/in.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <span>

namespace tickwise::shared_clock {

using Nanos = std::chrono::nanoseconds;

inline constexpr Nanos kMillisecond = std::chrono::milliseconds(1);
inline constexpr Nanos kNever = Nanos::max();

// Both are in the run's folder.
inline constexpr char kMemoryFile[] = "clock";
inline constexpr char kLibraryFile[] = "clock.so";

// Ends a thread's wait. A real-time signal: Node resets the others, and JavaScript cannot name it.
inline constexpr int kWakeSignal = 61;

constexpr Nanos ToNanos(const timespec& time) {
  // Some callers say "for ever" with the largest number.
  constexpr time_t kLongest = 9'000'000'000;
  return std::chrono::seconds(std::min(time.tv_sec, kLongest)) + Nanos(time.tv_nsec);
}

constexpr timespec ToTimespec(Nanos time) {
  return {.tv_sec = time.count() / 1'000'000'000, .tv_nsec = time.count() % 1'000'000'000};
}

constexpr Nanos WholeMilliseconds(Nanos time) { return time - time % kMillisecond; }

// The machine's own clocks. The library defines it apart, since it replaces clock_gettime.
Nanos RealTime(clockid_t clock);

// Entries whose `owner` is 0 are free.
template <typename Entry, int kSize>
class Table {
 public:
  // Returns null if the table is full.
  Entry* Claim(pid_t owner) {
    for (int index = 0; index < kSize; ++index) {
      pid_t none = 0;
      if (entries_[index].owner != 0) continue;
      if (!entries_[index].owner.compare_exchange_strong(none, owner)) continue;
      for (int used = used_; used <= index;) used_.compare_exchange_weak(used, index + 1);
      return &entries_[index];
    }
    return nullptr;
  }

  // Includes free ones.
  std::span<Entry> entries() { return std::span(entries_).first(std::clamp<int>(used_, 0, kSize)); }

 private:
  std::atomic<int> used_;
  std::array<Entry, kSize> entries_;
};

// A thread of a Node on the clock. The supervisor frees the entry when the thread is gone.
struct Thread {
  static constexpr Nanos kNotWaiting{0};

  // Its thread id.
  std::atomic<pid_t> owner;
  std::atomic<pid_t> pid;
  std::atomic<Nanos> deadline;
  // Grows whenever it polls, waits or starts a timer.
  std::atomic<uint64_t> turns;
  // Its Node was started for a debugger.
  std::atomic<bool> debuggable;
};

// A descriptor that a loop watches, whose other end may be outside the run.
struct Link {
  enum class Kind : uint8_t { kUnset, kTerminal, kOuterStream, kUnixSocket, kLocalPort, kRemote };

  // The process that has it.
  std::atomic<pid_t> owner;
  // Set last.
  std::atomic<Kind> kind;
  int fd;
  // For kUnixSocket. 0 if it is in another container.
  pid_t peer_pid;
  // For kLocalPort and kRemote. Large enough for a sockaddr_in, whose port is in the same place.
  sockaddr_in6 peer;
};

// From the real time `since` on, files were stamped while Date showed `date`.
struct Era {
  std::atomic<Nanos> since;
  std::atomic<Nanos> date;
};

// All zeros is its first state.
struct SharedClock {
  // What CLOCK_MONOTONIC shows.
  Nanos Now() {
    if (const Nanos seen = lead_over_real_time; seen != Nanos(0)) {
      const Nanos time = RealTime(CLOCK_MONOTONIC) + seen;
      if (seen == lead_over_real_time.load()) AdvanceTo(time);
    }
    return Nanos(nanoseconds);
  }

  void AdvanceTo(Nanos time) {
    for (int64_t old = nanoseconds; old < time.count();) {
      if (nanoseconds.compare_exchange_weak(old, time.count())) return;
    }
  }

  bool AtRealSpeed() const { return lead_over_real_time.load() != Nanos(0); }

  void RunAtRealSpeed() {
    Nanos none{0};
    // Odd, and so never 0.
    const Nanos lead((nanoseconds - RealTime(CLOCK_MONOTONIC).count()) | 1);
    lead_over_real_time.compare_exchange_strong(none, lead);
  }

  bool IsOuterStream(const struct stat& file) const {
    return std::ranges::any_of(outer_streams, [&](const FileId& stream) {
      return stream.inode == file.st_ino && stream.device == file.st_dev;
    });
  }

  // Set before the command starts.
  Nanos start;
  // What Date shows, less Now().
  Nanos date_offset;
  ino_t pid_namespace;
  // Our own stdin, stdout and stderr, if the command has them.
  struct FileId {
    dev_t device;
    ino_t inode;
  };
  std::array<FileId, 3> outer_streams;
  std::array<char, 16384> node_options;

  std::atomic<int64_t> nanoseconds;
  // 0 while the clock moves only by jumps.
  std::atomic<Nanos> lead_over_real_time;
  Table<Thread, 8192> threads;

  Table<Link, 8192> links;
  // By number, those that a Node on the clock has had as its own end of a socket.
  std::array<std::atomic<bool>, 65536> own_ports;
  std::atomic<bool> uses_network;

  // The last era has stamps in it, so the next one must begin later in real time.
  std::atomic<bool> era_has_files;
  std::atomic<int> era_count;
  std::array<Era, 1 << 20> eras;
  // A hash set of the times that programs gave to files, which are virtual already.
  std::array<std::atomic<Nanos>, 16381> chosen_file_times;

  // Those that loaded the library, which include the keeper, and the Nodes among them.
  std::atomic<int> processes;
  std::atomic<int> nodes;

  // The keeper's report: an errno and the step that gave it, or else the command's wait status.
  enum class Step : uint8_t { kNetwork, kFolder, kCommand };
  Step failed_step;
  int start_error;
  int wait_status;
  bool command_ended;
};

}  // namespace tickwise::shared_clock
