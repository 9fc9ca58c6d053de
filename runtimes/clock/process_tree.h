// Follows every process and thread of a run from outside, and proves that none of them can run.
// Used by the supervisor, on its thread.
//
// Threads are looked at one by one, so one that was seen asleep may be woken by one that is seen
// asleep later. But that one has then used CPU time. So if each was asleep, and no process's CPU
// time has changed meanwhile, all were asleep at once.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "runtimes/clock/proc_files.h"

namespace tickwise::shared_clock {

struct ThreadId {
  pid_t pid = 0;
  pid_t thread = 0;

  auto operator<=>(const ThreadId&) const = default;
};

// A thread that is blocked, and the system call that it is in.
struct Sleeper {
  // We may not look into the process.
  static constexpr long kHidden = -2;
  // By a signal such as SIGSTOP.
  static constexpr long kStopped = -3;

  ThreadId id;
  long call = kHidden;
  std::array<uint64_t, 4> arguments = {};
};

struct Survey {
  std::vector<Sleeper> sleepers;
  // Of the threads that were allowed to run, some do.
  bool some_run = false;
};

class ProcessTree {
 public:
  // The keeper is the root. It is in no list below.
  explicit ProcessTree(pid_t keeper);

  // Returns nothing unless every thread but `may_run` is blocked and nothing is on its way to one.
  std::optional<Survey> SurveyIfQuiet(const std::set<ThreadId>& may_run, bool uses_network);

  std::vector<ThreadId> ListThreads();

  // Whether it is in the tree, or was when we last looked, or earlier.
  bool EverHad(pid_t pid) const { return ever_had_.contains(pid); }

  // Changes whenever a process has run.
  uint64_t changes() const { return changes_; }

 private:
  struct ThreadFiles {
    explicit ThreadFiles(ThreadId id)
        : status(id.pid, id.thread, "stat"),
          call(id.pid, id.thread, "syscall"),
          children(id.pid, id.thread, "children") {}

    ProcFile status;
    ProcFile call;
    ProcFile children;
  };
  struct Process {
    // When `threads` was listed.
    std::optional<Nanos> cpu_time;
    std::map<pid_t, ThreadFiles> threads;
  };

  void Refresh();
  void ListAgain(pid_t pid, Process& process, std::vector<pid_t>& found);
  void AddChildren(std::string_view list, std::vector<pid_t>& found);
  std::optional<Survey> LookAtEach(const std::set<ThreadId>& may_run);
  bool LastBusyStillRuns();

  const pid_t keeper_;
  std::map<pid_t, Process> processes_;
  std::set<pid_t> ever_had_;
  ProcFile orphans_;
  ProcFile packet_statistics_{"/proc/net/softnet_stat"};
  ThreadId last_busy_;
  uint64_t changes_ = 0;
};

}  // namespace tickwise::shared_clock
