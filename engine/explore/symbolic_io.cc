// The part of SymbolicWorld that decides which operations each poll reports.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <utility>

#include "engine/explore/symbolic_world.h"

namespace tickwise::engine {

Millis SymbolicWorld::Job::latency() const {
  return std::chrono::floor<Millis>(operation.latency.value_or(Micros(0)));
}

OperationId SymbolicWorld::Start(const Operation& operation) {
  const Time start = AddInstant(now_, Incident::Kind::kInstant, {.site = operation.site});
  Job& job = jobs_.emplace_back(Job{next_operation_++, operation, start, std::nullopt});
  if (!job.is_pooled() || busy_threads_ < kPoolThreads) Run(job, start);
  return job.id;
}

void SymbolicWorld::Run(Job& job, Time start) {
  if (job.is_pooled()) ++busy_threads_;
  job.finish = AddPriced(start + job.latency(), Incident::Kind::kSlowOperation,
                         {.site = job.operation.site});
}

std::optional<Time> SymbolicWorld::Poll(const PollRequest& request,
                                        std::vector<OperationId>& ready) {
  if (request.may_block && !request.deadline && jobs_.empty()) return std::nullopt;
  std::vector<Job> batch;
  while (const std::optional<size_t> next = ChooseNext(request, batch)) Take(*next, batch);

  const Moment moment{.kind = Moment::Kind::kPoll};
  const std::optional<Time> wake_up = WakeUpTime(request, batch);
  last_poll_ = wake_up && !AtMost(*wake_up, now_)
                   ? AddInstant(*wake_up, Incident::Kind::kLateWakeUp, moment)
                   : AddInstant(now_, Incident::Kind::kInstant, moment);
  for (const Job& job : batch) {
    Require(job.finish.value_or(job.start), last_poll_);
    ready.push_back(job.id);
  }
  for (const Job& job : jobs_) {
    if (job.finish) Require(last_poll_, *job.finish);
  }
  readings_.push_back({last_poll_, /*is_poll=*/true, ready});
  return last_poll_;
}

// Picks the job that the poll reports next, or nothing to end the batch. The default is what would
// happen with no further stall.
std::optional<size_t> SymbolicWorld::ChooseNext(const PollRequest& request,
                                                const std::vector<Job>& batch) {
  // The pool reports all its jobs together, so once a socket has followed them, no more can come.
  const bool pool_is_done =
      !batch.empty() && !batch.back().is_pooled() && std::ranges::any_of(batch, &Job::is_pooled);
  std::vector<std::pair<int64_t, size_t>> by_finish;
  for (size_t i = 0; i < jobs_.size(); ++i) {
    const Job& job = jobs_[i];
    if (job.finish && !(pool_is_done && job.is_pooled())) {
      by_finish.emplace_back(ValueOf(*job.finish), i);
    }
  }
  if (by_finish.empty()) return std::nullopt;
  std::ranges::sort(by_finish);
  std::vector<std::optional<size_t>> options;
  options.reserve(by_finish.size() + 1);
  for (const auto& [finish, index] : by_finish) options.emplace_back(index);

  const bool still_waits = request.may_block && batch.empty();
  if (!still_waits || request.deadline) {
    int64_t end = ValueOf(now_);
    if (still_waits) end = std::max(end, ValueOf(request.deadline.value_or(now_)));
    if (!batch.empty()) end = std::max(end, ValueOf(batch.back().finish.value_or(now_)));
    options.insert(by_finish[0].first <= end ? options.end() : options.begin(), std::nullopt);
  }

  const std::optional<size_t> chosen = options[path_.Choose(static_cast<int>(options.size()))];
  const size_t first = by_finish[0].second;
  const Site first_site = jobs_[first].operation.site;
  if (!chosen && options[0]) {
    Note({.kind = Incident::Kind::kMissedPoll, .moment = {.site = first_site}});
  } else if (chosen && *chosen != first) {
    Note({.kind = Incident::Kind::kOvertaking,
          .moment = {.site = jobs_[*chosen].operation.site},
          .other_site = first_site});
  }
  return chosen;
}

void SymbolicWorld::Take(size_t index, std::vector<Job>& batch) {
  const Job job = jobs_[index];
  const Time finish = job.finish.value_or(job.start);
  jobs_.erase(jobs_.begin() + static_cast<std::ptrdiff_t>(index));
  if (!batch.empty()) {
    // The pool keeps the place of its first job among the sockets.
    const bool follows_pool = batch.back().is_pooled() && !job.is_pooled();
    const Job& before = follows_pool ? *std::ranges::find_if(batch, &Job::is_pooled) : batch.back();
    Require(before.finish.value_or(before.start), finish);
  }
  batch.push_back(job);
  if (!job.is_pooled()) return;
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

}  // namespace tickwise::engine
