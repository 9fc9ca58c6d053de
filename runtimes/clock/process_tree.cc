#include "runtimes/clock/process_tree.h"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace tickwise::shared_clock {
namespace {

// Returns false if the thread can run, or waits for the disk. Adds it unless it has ended.
//
// It takes both files, in this order. The state says S of a thread that was preempted on its way to
// sleep, and the call is shown of one whose waking is on its way to another CPU.
bool AddIfAsleep(ThreadId id, ProcFile& status, ProcFile& call, std::vector<Sleeper>& sleepers) {
  const char state = StateIn(status.Read());
  if (state == 'X') return true;
  if (state != 'S' && state != 'T' && state != 'Z') return false;
  std::string text(call.Read());
  if (text.starts_with("running")) return false;
  if (state == 'Z') return true;
  Sleeper& sleeper = sleepers.emplace_back(Sleeper{.id = id});
  if (state == 'T') {
    sleeper.call = Sleeper::kStopped;
  } else if (!text.empty()) {
    char* rest = text.data();
    sleeper.call = std::strtol(rest, &rest, 10);
    for (uint64_t& argument : sleeper.arguments) argument = std::strtoull(rest, &rest, 16);
  }
  return true;
}

}  // namespace

ProcessTree::ProcessTree(pid_t keeper) : keeper_(keeper), orphans_(keeper, keeper, "children") {
  processes_.try_emplace(keeper);
}

std::optional<Survey> ProcessTree::SurveyIfQuiet(const std::set<ThreadId>& may_run,
                                                 bool uses_network) {
  if (!may_run.contains(last_busy_) && LastBusyStillRuns()) return std::nullopt;
  Refresh();
  if (uses_network && HasPacketBacklog(packet_statistics_.Read())) return std::nullopt;
  std::optional<Survey> survey = LookAtEach(may_run);
  // CPU time says nothing of a process in which a thread may run, so a second look must do.
  if (survey && survey->some_run) survey = LookAtEach(may_run);
  if (!survey) return std::nullopt;
  for (const auto& [pid, process] : processes_) {
    const bool excused = survey->some_run && std::ranges::count(may_run, pid, &ThreadId::pid) > 0;
    if (!excused && CpuTimeOf(pid) != process.cpu_time) return std::nullopt;
  }
  std::erase_if(survey->sleepers, [this](const Sleeper& each) { return each.id.pid == keeper_; });
  return survey;
}

std::vector<ThreadId> ProcessTree::ListThreads() {
  Refresh();
  std::vector<ThreadId> threads;
  for (const auto& [pid, process] : processes_) {
    if (pid == keeper_) continue;
    for (const auto& [thread, files] : process.threads) threads.push_back({pid, thread});
  }
  return threads;
}

void ProcessTree::Refresh() {
  std::vector<pid_t> unread;
  for (const auto& [pid, process] : processes_) unread.push_back(pid);
  while (!unread.empty()) {
    const pid_t pid = unread.back();
    unread.pop_back();
    const std::optional<Nanos> cpu_time = CpuTimeOf(pid);
    if (!cpu_time) {
      processes_.erase(pid);
    } else if (Process& process = processes_[pid]; process.cpu_time != cpu_time) {
      process.cpu_time = cpu_time;
      ListAgain(pid, process, unread);
    }
    // The keeper gains a child without running. Last, since any of the others may have left one.
    if (unread.empty()) AddChildren(orphans_.Read(), unread);
  }
}

void ProcessTree::ListAgain(pid_t pid, Process& process, std::vector<pid_t>& found) {
  ++changes_;
  const std::vector<pid_t> threads = ThreadsOf(pid);
  std::erase_if(process.threads,
                [&](const auto& entry) { return std::ranges::count(threads, entry.first) == 0; });
  for (const pid_t thread : threads) {
    ThreadFiles& files = process.threads.try_emplace(thread, ThreadId{pid, thread}).first->second;
    AddChildren(files.children.Read(), found);
  }
}

void ProcessTree::AddChildren(std::string_view list, std::vector<pid_t>& found) {
  for (const std::string_view word : absl::StrSplit(list, ' ', absl::SkipEmpty())) {
    pid_t child = 0;
    if (!absl::SimpleAtoi(word, &child) || !processes_.try_emplace(child).second) continue;
    ever_had_.insert(child);
    found.push_back(child);
  }
}

std::optional<Survey> ProcessTree::LookAtEach(const std::set<ThreadId>& may_run) {
  Survey survey;
  for (auto& [pid, process] : processes_) {
    for (auto& [thread, files] : process.threads) {
      const ThreadId id{pid, thread};
      if (AddIfAsleep(id, files.status, files.call, survey.sleepers)) continue;
      if (!may_run.contains(id)) {
        last_busy_ = id;
        return std::nullopt;
      }
      survey.some_run = true;
    }
  }
  return survey;
}

bool ProcessTree::LastBusyStillRuns() {
  const auto process = processes_.find(last_busy_.pid);
  if (process == processes_.end()) return false;
  const auto thread = process->second.threads.find(last_busy_.thread);
  return thread != process->second.threads.end() && StateIn(thread->second.status.Read()) == 'R';
}

}  // namespace tickwise::shared_clock
