// A real Node's pool jobs, socket connections and writes in flight, numbered from 0 as a witness
// numbers them. None reaches the loop before a Schedule finishes it here. Used only on Node's main
// thread.
#pragma once

#include <sys/epoll.h>

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "runtimes/preload/pool_gate.h"

namespace tickwise::preload {

void AwaitWritable(int fd);

class Operations {
 public:
  void AddJob(std::shared_ptr<PoolGate::Job> job);
  // Finishing it lets a poll report that `fd` is writable.
  void AddSocket(int fd);
  bool HoldsSocket(int fd) const;

  // Oldest first. A job that still waits for a thread is not among them.
  std::vector<int64_t> Finishable() const;
  // Returns false, and does nothing, unless it is finishable.
  bool Finish(int64_t number);

  // Drops the events of unfinished sockets, and puts the rest in the order of finishing. Returns
  // how many remain.
  int Arrange(std::span<epoll_event> events) const;
  void BeginPoll() { finished_in_this_poll_.clear(); }

  // For a process that is ending and waits for the pool's threads.
  void ReleaseAll();

 private:
  static constexpr int kNoSocket = -1;

  struct Operation {
    std::shared_ptr<PoolGate::Job> job;
    int fd = kNoSocket;
  };

  std::map<int64_t, Operation> unfinished_;
  int64_t next_number_ = 0;
  // Their `fd`s.
  std::vector<int> finished_in_this_poll_;
};

}  // namespace tickwise::preload
