#include "runtimes/preload/operations.h"

#include <poll.h>

#include <algorithm>
#include <utility>

#include "engine/world/world.h"

namespace tickwise::preload {

void AwaitWritable(int fd) {
  pollfd request{.fd = fd, .events = POLLOUT, .revents = 0};
  poll(&request, 1, -1);
}

void Operations::AddJob(std::shared_ptr<PoolGate::Job> job) {
  unfinished_[next_number_++].job = std::move(job);
}

void Operations::AddSocket(int fd) { unfinished_[next_number_++].fd = fd; }

bool Operations::HoldsSocket(int fd) const {
  return std::ranges::any_of(unfinished_,
                             [fd](const auto& entry) { return entry.second.fd == fd; });
}

std::vector<int64_t> Operations::Finishable() const {
  std::vector<int64_t> numbers;
  int threads = engine::kPoolThreads;
  for (const auto& [number, operation] : unfinished_) {
    if (operation.job == nullptr || threads-- > 0) numbers.push_back(number);
  }
  return numbers;
}

bool Operations::Finish(int64_t number) {
  if (!std::ranges::binary_search(Finishable(), number)) return false;
  const Operation operation = std::move(unfinished_.extract(number).mapped());
  if (operation.job != nullptr) operation.job->RunToEnd();
  if (operation.fd != kNoSocket) AwaitWritable(operation.fd);
  finished_in_this_poll_.push_back(operation.fd);
  return true;
}

int Operations::Arrange(std::span<epoll_event> events) const {
  const auto dropped = std::ranges::remove_if(
      events, [this](const epoll_event& event) { return HoldsSocket(event.data.fd); });
  events = events.first(events.size() - dropped.size());
  // Any other event, which includes the pool's wake-up, takes the place of the first job.
  const std::vector<int>& order = finished_in_this_poll_;
  std::ranges::stable_sort(events, {}, [&order](const epoll_event& event) {
    const auto place = std::ranges::find(order, int{event.data.fd});
    return place != order.end() ? place : std::ranges::find(order, kNoSocket);
  });
  return static_cast<int>(events.size());
}

void Operations::ReleaseAll() {
  for (const auto& [number, operation] : unfinished_) {
    if (operation.job != nullptr) operation.job->Release();
  }
}

}  // namespace tickwise::preload
