#include "engine/node/io.h"

#include <algorithm>
#include <utility>

#include "engine/node/node_loop.h"
#include "engine/node/waiting.h"

namespace tickwise::engine {

IoId Io::Start(const IoRequest& request, CallbackId id, Site site) {
  InFlight entry{.callback = loop_.Enqueue(CallbackKind::kIo, id, site),
                 .is_continued = request.is_continued};
  switch (request.kind) {
    case IoRequest::Kind::kPending:
      pending_.Push(entry.callback);
      return {};
    case IoRequest::Kind::kSocket:
      entry.kind = Operation::Kind::kSocketEvent;
      break;
    case IoRequest::Kind::kReadFile:
      entry.later_jobs = loop_.profile().read_file_jobs - 1;
      break;
    case IoRequest::Kind::kPool:
      entry.later_jobs = request.jobs - 1;
      break;
  }
  return {Submit(entry, request.latency)};
}

OperationId Io::Submit(const InFlight& request, std::optional<Micros> latency) {
  if (request.kind == Operation::Kind::kPoolJob) ++pool_jobs_started_;
  const OperationId id =
      loop_.world().Start({request.kind, latency, request.callback.site, request.is_hidden(),
                           std::exchange(hidden_job_, std::nullopt), request.callback.ticket});
  in_flight_.emplace(id, request).first->second.first_operation =
      request.first_operation.value_or(id);
  return id;
}

std::vector<OperationId> Io::TakeFinishedJobs() {
  return std::exchange(finished_jobs_, std::vector<OperationId>())
      .value_or(std::vector<OperationId>());
}

void Io::CloseHandle(CallbackId id, Site site) {
  closing_.push_back(loop_.Enqueue(CallbackKind::kClose, id, site));
}

Task Io::RunPending() {
  for (size_t left = pending_.size(); left > 0; --left) {
    const Outcome outcome = co_await loop_.Call(CallbackKind::kIo, pending_.Pop());
    co_await loop_.EndScope(outcome);
  }
  co_return Outcome::kReturned;
}

Task Io::RunReady(std::span<const OperationId> ready) {
  if (finished_jobs_) {
    for (const OperationId id : ready) {
      finished_jobs_->push_back(in_flight_.at(id).first_operation.value_or(id));
    }
  }
  const uint64_t pool_jobs_before = pool_jobs_started_;
  bool pool_has_reported = false;
  for (const OperationId id : ready) {
    InFlight request = in_flight_.extract(id).mapped();
    if (request.kind == Operation::Kind::kPoolJob && !std::exchange(pool_has_reported, true) &&
        pool_jobs_started_ != pool_jobs_before) {
      // libuv collects the finished jobs only now, after the sockets that came first.
      loop_.world().NoteGap("a pool job that a socket callback starts may finish in the same poll");
    }
    Outcome outcome = Outcome::kReturned;
    if (request.is_hidden()) hidden_job_ = id;
    if (request.later_jobs-- > 0) {
      Submit(request, Micros(0));
    } else {
      outcome = co_await loop_.Call(CallbackKind::kIo, request.callback);
    }
    hidden_job_.reset();
    co_await loop_.EndScope(outcome);
    if (!loop_.searching()) continue;
    // The next job drains the ticks that a throw has left, even a hidden one.
    if (loop_.NeedsDrain()) loop_.world().NoteHiddenJobsShow();
    loop_.world().NoteReported();
  }
  co_return Outcome::kReturned;
}

Task Io::RunClosing() {
  has_close_without_callback_ = false;
  std::vector<Callback> batch = std::exchange(closing_, {});
  // libuv keeps them on a stack.
  for (; !batch.empty(); batch.pop_back()) {
    const Outcome outcome = co_await loop_.Call(CallbackKind::kClose, batch.back());
    co_await loop_.EndScope(outcome);
  }
  co_return Outcome::kReturned;
}

void Io::Snapshot(LoopSnapshot& snapshot) const {
  std::vector<uint64_t>& values = snapshot.values;
  values.insert(values.end(),
                {in_flight_.size(), pending_.size(), closing_.size(), has_close_without_callback_});
  // By ticket, since the order in which jobs came to run side by side has no effect. The world adds
  // the order of those that wait for a thread.
  std::vector<const InFlight*> requests;
  for (const auto& [id, request] : in_flight_) requests.push_back(&request);
  std::ranges::sort(requests, {}, [](const InFlight* request) { return request->callback.ticket; });
  for (const InFlight* request : requests) {
    values.push_back(request->later_jobs);
    AddWaiting(request->callback, snapshot);
  }
  for (const Callback& callback : pending_) AddWaiting(callback, snapshot);
  for (const Callback& callback : closing_) AddWaiting(callback, snapshot);
  if (!finished_jobs_ || !loop_.world().IgnoresOutput()) return;
  // Their order matters only to calls that race, and those take each job as it finishes.
  uint64_t untaken = 0;
  for (const OperationId id : *finished_jobs_) untaken += Digest(0, id);
  values.push_back(untaken);
}

}  // namespace tickwise::engine
