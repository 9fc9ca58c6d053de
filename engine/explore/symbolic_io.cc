// The part of SymbolicWorld that decides which operations each poll reports.
//
// The hidden jobs of a request, such as readFile's open, fstat and read, could interleave in very
// many ways. A path hurries them instead: each ends in the first poll that can report it, and no
// job of such a request waits for a thread. That allows every order of callbacks that any other
// timing does, since the last job can still be as late as it likes. It may need more stall, so a
// covered fork tries each timing. A proof can do without that fork if it charges such a request
// only for the time that poll spends waiting beside it, which every timing must pay.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <utility>

#include "engine/explore/pool_queue.h"
#include "engine/explore/symbolic_world.h"

namespace tickwise::engine {

Millis SymbolicWorld::Job::latency() const {
  return std::chrono::floor<Millis>(operation.latency.value_or(Micros(0)));
}

OperationId SymbolicWorld::Start(const Operation& operation) {
  const Time start = AddInstant(now_, Incident::Kind::kInstant, {.site = operation.site});
  Job& job = jobs_.emplace_back(Job{next_operation_++, operation, start, std::nullopt});
  if (operation.is_hidden && !operation.follows) OpenRequest();
  job.is_hurried = hurries_ && (operation.is_hidden || operation.follows);
  // With latency or sockets, a hidden job's turn on a thread or in a poll has effects of its own.
  if (!job.is_instant()) NoteHiddenJobsShow();
  has_passed_threads_ = has_passed_threads_ || (IsHurrying() && jobs_.size() > kPoolThreads);
  if (!job.needs_thread() || busy_threads_ < kPoolThreads) Run(job, start);
  return job.id;
}

void SymbolicWorld::OpenRequest() {
  if (open_requests_++ > 0) return;
  hurries_ = options_.hurry != Hurry::kNever && std::ranges::all_of(jobs_, &Job::is_instant) &&
             (options_.hurry == Hurry::kUnderpriced || path_.TakesShortcut());
  has_hurried_ = has_hurried_ || hurries_;
}

void SymbolicWorld::Run(Job& job, Time start) {
  if (job.needs_thread()) ++busy_threads_;
  job.finish = IsFree(job) ? start
                           : AddPriced(start + job.latency(), Incident::Kind::kSlowOperation,
                                       {.site = job.operation.site});
}

bool SymbolicWorld::Poll(const PollRequest& request, Time& now, std::vector<OperationId>& ready) {
  if (request.may_block && !request.deadline && jobs_.empty()) return false;
  std::vector<Job> batch;
  forks_by_place_.clear();
  reported_count_ = 0;
  const bool all_are_instant = std::ranges::all_of(jobs_, &Job::is_instant);
  for (bool goes_on = true; goes_on;) {
    goes_on = TakeNext(request, batch);
    if (all_are_instant) forks_by_place_.resize(batch.size(), path_.forks().size());
  }
  questions_at_poll_ = path_.question_count();

  const Moment moment{.kind = Moment::Kind::kPoll};
  const std::optional<Time> wake_up = WakeUpTime(request, batch);
  const bool wait_is_stall = IsHurrying() && options_.hurry == Hurry::kUnderpriced;
  last_poll_ = wake_up && !wait_is_stall && !AtMost(*wake_up, now_)
                   ? AddInstant(*wake_up, Incident::Kind::kLateWakeUp, moment)
                   : AddInstant(now_, Incident::Kind::kInstant, moment);
  if (wake_up && wait_is_stall) Require(*wake_up, last_poll_);
  for (const Job& job : batch) {
    Require(job.finish.value_or(job.start), last_poll_);
    ready.push_back(job.id);
  }
  for (const Job& job : jobs_) {
    if (job.finish && !IsFree(job)) Require(last_poll_, *job.finish);
  }
  readings_.push_back({last_poll_, /*is_poll=*/true, ready});
  now = last_poll_;
  return true;
}

// Adds the next chosen job to the batch, after the hurried hidden ones that end before it. Returns
// whether more may follow.
bool SymbolicWorld::TakeNext(const PollRequest& request, std::vector<Job>& batch) {
  // The pool reports all its jobs together, so once a socket has followed them, no more can come.
  const bool pool_is_done =
      !batch.empty() && !batch.back().is_pooled() && std::ranges::any_of(batch, &Job::is_pooled);
  std::vector<Job> candidates;
  for (const Job& job : jobs_) {
    if (job.finish && !(pool_is_done && job.is_pooled())) candidates.push_back(job);
  }
  std::ranges::sort(candidates, {}, [this](const Job& job) {
    return std::pair(ValueOf(job.finish.value_or(now_)), job.id);
  });
  const std::optional<OperationId> chosen = ChooseNext(request, batch, candidates);
  for (const Job& job : candidates) {
    if (job.id == chosen || job.is_rushed()) Take(job.id, batch);
    if (job.id == chosen) return true;
  }
  return false;
}

// Picks the job that the poll reports next, or nothing to end the batch. The default is what would
// happen with no further stall. `candidates` are sorted by their ends.
std::optional<OperationId> SymbolicWorld::ChooseNext(const PollRequest& request,
                                                     const std::vector<Job>& batch,
                                                     std::span<const Job> candidates) {
  std::vector<const Job*> options;
  for (const Job& job : candidates) {
    if (!job.is_rushed()) options.push_back(&job);
  }
  if (options.empty()) return std::nullopt;
  const Job& first = *options.front();

  const bool still_waits =
      request.may_block && batch.empty() && options.size() == candidates.size();
  if (!still_waits || request.deadline) {
    int64_t end = ValueOf(now_);
    if (still_waits) end = std::max(end, ValueOf(request.deadline.value_or(now_)));
    if (!batch.empty()) end = std::max(end, ValueOf(batch.back().finish.value_or(now_)));
    const bool is_in_time = ValueOf(first.finish.value_or(now_)) <= end;
    options.insert(is_in_time ? options.end() : options.begin(), nullptr);
  }

  const Job* chosen = options[path_.Choose(static_cast<int>(options.size()))];
  if (chosen == nullptr && options[0] != nullptr) {
    Note({.kind = Incident::Kind::kMissedPoll, .moment = {.site = first.operation.site}});
  } else if (chosen != nullptr && chosen != &first) {
    Note({.kind = Incident::Kind::kOvertaking,
          .moment = {.site = chosen->operation.site},
          .other_site = first.operation.site});
  }
  return chosen == nullptr ? std::nullopt : std::optional(chosen->id);
}

void SymbolicWorld::Take(OperationId id, std::vector<Job>& batch) {
  const auto found = std::ranges::find(jobs_, id, &Job::id);
  const Job job = *found;
  const Time finish = job.finish.value_or(job.start);
  jobs_.erase(found);
  if (has_hurried_) finished_jobs_.push_back(job);
  if (job.operation.follows && !job.operation.is_hidden) --open_requests_;
  if (!batch.empty()) {
    // The pool keeps the place of its first job among the sockets.
    const bool follows_pool = batch.back().is_pooled() && !job.is_pooled();
    const Job& before = follows_pool ? *std::ranges::find_if(batch, &Job::is_pooled) : batch.back();
    if (!IsFree(before) && !IsFree(job)) Require(before.finish.value_or(before.start), finish);
  }
  batch.push_back(job);
  if (!job.needs_thread()) return;
  --busy_threads_;
  const auto waiting = std::ranges::find_if(jobs_, [](const Job& other) { return !other.finish; });
  if (waiting == jobs_.end()) return;
  // A job with no latency finishes after this one in any case, which saves the question.
  const bool starts_late = waiting->latency() > Millis(0) && !AtMost(finish, waiting->start);
  Run(*waiting, starts_late ? finish : waiting->start);
}

// When the poll is due to end, if it may have to wait for that.
std::optional<Time> SymbolicWorld::WakeUpTime(const PollRequest& request,
                                              const std::vector<Job>& batch) {
  if (!request.may_block) return std::nullopt;
  if (batch.empty()) return request.deadline;
  // Waiting for a job with no latency is stall, and costs no less than a late poll that finds it.
  if (batch[0].latency() == Millis(0)) return std::nullopt;
  const Time finish = batch[0].finish.value_or(now_);
  return request.deadline && !AtMost(finish, *request.deadline) ? request.deadline : finish;
}

std::optional<std::vector<Witness::Reading>> SymbolicWorld::FitReadings() const {
  // Those that finished before any hurry have kept to the threads.
  std::vector<TimedOperation> operations(next_operation_);
  for (const std::vector<Job>* jobs : {&finished_jobs_, &jobs_}) {
    for (const Job& job : *jobs) {
      TimedOperation& operation = operations[job.id];
      operation.is_pooled = job.is_pooled();
      operation.start = ValueOf(job.start);
      operation.finish = ValueOf(job.finish.value_or(job.start));
      if (job.is_hurried && job.operation.follows) operations[*job.operation.follows].next = job.id;
    }
  }
  std::vector<Witness::Reading> readings = ReadingsAsRun();
  if (!FitToPoolThreads(operations, readings)) return std::nullopt;
  return readings;
}

void SymbolicWorld::SnapshotJobs(uint64_t& key, std::vector<Time>& times) const {
  if (jobs_.empty()) return;
  // In the loop's order, by ticket. The second number is the place in the queue for a thread.
  std::vector<std::pair<const Job*, int>> sorted;
  sorted.reserve(jobs_.size());
  int waiting = 0;
  for (const Job& job : jobs_) sorted.emplace_back(&job, job.finish ? 0 : ++waiting);
  std::ranges::stable_sort(sorted, {},
                           [](const auto& each) { return each.first->operation.ticket; });
  for (const auto& [job, place] : sorted) {
    if (!IsFree(*job)) times.push_back(job->start);
    if (!IsFree(*job) && job->finish) times.push_back(*job->finish);
    key = Digest(key + place, job->latency().count() * 2 + (job->is_pooled() ? 1 : 0));
    key = Digest(key, job->is_hurried ? 1 : 0);
  }
  // No decision reads the last poll's time, but the stall of a job that missed that poll does.
  times.push_back(last_poll_);
}

}  // namespace tickwise::engine
